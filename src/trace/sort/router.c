#include "trace/sort/router.h"

#include "base/integers.h"
#include "base/memory.h"

enum {
    LARGEST_IDLE_BATCH = 4096, /* the buffer that any owner may keep, beyond what it last needed */
};

struct router router_make(const struct owners *owners)
{
    struct router router = {
        .owners = owners,
        .outgoing = allocate((size_t)owners->worker_count, sizeof(struct vector)),
        .batch_starts = allocate((size_t)owners->worker_count, sizeof(size_t)),
        .sorter = sorter_make(),
    };

    for (int owner = 0; owner < owners->worker_count; owner++) {
        router.outgoing[owner] = VECTOR_OF(char);
    }
    return router;
}

void router_free(struct router *router)
{
    for (int owner = 0; owner < router->owners->worker_count; owner++) {
        vector_free(&router->outgoing[owner]);
    }
    free(router->outgoing);
    free(router->batch_starts);
    sorter_free(&router->sorter);
}

/* The owner's bytes, with room for the size of the batch that is being added. */
static struct vector *open_batch(struct router *router, int owner)
{
    struct vector *batch = &router->outgoing[owner];

    if (batch->count == router->batch_starts[owner]) {
        vector_extend(batch, sizeof(uint64_t));
    }
    return batch;
}

static void close_batch(struct router *router, int owner)
{
    struct vector *batch = &router->outgoing[owner];
    size_t start = router->batch_starts[owner];

    if (batch->count > start) {
        uint64_t size = batch->count - start - sizeof size;
        memcpy(vector_at(batch, start), &size, sizeof size);
    }
}

/* The other owners of the thread's rank need its regions too, each under its own first thread. */
static void share_segment(struct router *router, int first_owner, struct segment_header header)
{
    const struct owners *owners = router->owners;
    const struct vector *batch = &router->outgoing[first_owner];
    int last = owners_last_of_rank(owners, header_rank_of(owners->header, header.thread));

    for (int owner = first_owner + 1; owner <= last; owner++) {
        header.thread = owners->first_threads[owner];
        vector_append(open_batch(router, owner), &header, sizeof header);
        vector_append(&router->outgoing[owner], vector_at(batch, batch->count - header.size),
                      header.size);
    }
}

/* A group's segment is its tags, and then its records as they came: its owner sorts them. */
static void pack_tagged(struct segment_header *header, const struct lane_buffer *buffer,
                        struct vector *batch)
{
    struct block_layout layout = segment_layout(header->lane);
    size_t start = batch->count;

    vector_append(batch, buffer->tags, header->count * sizeof *buffer->tags);
    blocks_pack(&layout, buffer->begin, header->count, batch);
    header->size = batch->count - start;
}

static void pack_lane(struct router *router, const struct group_lanes *group, enum lane lane,
                      uint64_t sequence)
{
    const struct lane_buffer *buffer = &group->buffers[lane];
    struct segment_header header = {
        .thread = group->first_thread,
        .lane = lane,
        .sequence = sequence,
        .count = (size_t)(buffer->next - buffer->begin) / record_size(lane),
    };
    int owner = owners_of_thread(router->owners, group->first_thread);
    struct vector *batch = open_batch(router, owner);
    size_t start = batch->count;

    vector_extend(batch, sizeof header);
    if (buffer->tags != NULL) {
        pack_tagged(&header, buffer, batch);
    } else {
        segment_pack(&router->sorter, &header, buffer->begin, batch);
    }
    memcpy(vector_at(batch, start), &header, sizeof header);

    if (lane == LANE_REGIONS || lane == LANE_BY_EVENT) {
        share_segment(router, owner, header);
    }
}

void router_pack(struct router *router, const struct lanes *lanes, uint64_t sequence)
{
    const struct group_lanes *groups = lanes->groups.items;

    for (int owner = 0; owner < router->owners->worker_count; owner++) {
        router->batch_starts[owner] = router->outgoing[owner].count;
    }
    for (size_t i = 0; i < lanes->groups.count; i++) {
        for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
            if (groups[i].buffers[lane].next != groups[i].buffers[lane].begin) {
                pack_lane(router, &groups[i], lane, sequence);
            }
        }
    }
    for (int owner = 0; owner < router->owners->worker_count; owner++) {
        close_batch(router, owner);
    }
}

/* In a file sorted by thread, every owner in turn gets all, and must not keep that much room. */
void router_clear(struct router *router)
{
    for (int owner = 0; owner < router->owners->worker_count; owner++) {
        struct vector *batches = &router->outgoing[owner];
        if (batches->capacity > 4 * batches->count + LARGEST_IDLE_BATCH) {
            vector_free(batches);
        }
        batches->count = 0;
    }
}
