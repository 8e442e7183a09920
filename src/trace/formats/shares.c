#include "trace/formats/shares.h"

enum {
    OPENING_COST = 1 << 14 /* of a file, in bytes that could be read instead */
};

/* A file goes to the worker in whose part of the whole its middle lies. */
size_t shares_deal_files(struct team *team, size_t first, size_t count, struct trace_shares *shares)
{
    struct vector sizes = VECTOR_OF(uint64_t);

    for (size_t i = 0; team_leads(team) && i < count; i++) {
        const struct trace_file *file = vector_at(&shares->files, first + i);
        vector_append(&sizes, &file->size, 1);
    }
    team_broadcast(team, &sizes);

    const uint64_t *size = sizes.items;
    for (size_t i = 0; i < count; i++) {
        shares->total_size += size[i];
    }

    uint64_t whole = shares->total_size + count * OPENING_COST;
    uint64_t before = 0;
    size_t earlier_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t weight = size[i] + OPENING_COST;
        int worker = (int)share_start((uint64_t)team_size(team), before + weight / 2, whole);

        earlier_count += worker < team_worker(team);
        if (worker == team_worker(team)) {
            vector_append(&shares->ranges,
                          &(struct trace_range){(int32_t)(first + i), {0, size[i]}}, 1);
        }
        before += weight;
    }
    vector_free(&sizes);
    return earlier_count;
}
