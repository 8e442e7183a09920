#include "reduce/profile/analyses.h"

#include "base/integers.h"

enum {
    SUMS_DIVISOR = 8,    /* of --memory */
    BYTES_PER_SUM = 256, /* its entry and its row, with their room to grow */
};

/* Cuts `cell_count` values into ranges of at most `share`, and appends their weights. */
static struct node_ranges add_ranges(const struct job *job, const struct united *united,
                                     uint64_t cell_count, uint64_t share, struct vector *weights)
{
    uint64_t sums = smaller(cell_count, united->parents.count * united->metrics.count);
    uint64_t to_fit = divide_up(sums * BYTES_PER_SUM, job->options->memory / SUMS_DIVISOR);
    uint64_t count = clamp(larger(divide_up(cell_count, share), to_fit), 1, united->parents.count);
    struct node_ranges ranges = {(uint32_t)weights->count, (uint32_t)count};

    for (uint64_t i = 0; i < count; i++) {
        vector_append(weights, &(uint64_t){cell_count / count + 1}, 1);
    }
    return ranges;
}

struct groups groups_make(const struct job *job, const struct united *united)
{
    struct groups groups = {
        .thread_weights = VECTOR_OF(uint64_t),
        .run_ranges = VECTOR_OF(struct node_ranges),
        .run_weights = VECTOR_OF(uint64_t),
        .group_runs = VECTOR_OF(int32_t),
        .ensemble_weights = VECTOR_OF(uint64_t),
    };
    uint64_t total = 0;

    for (size_t i = 0; i < united->threads.count; i++) {
        const struct thread_tally *tally = vector_at(&united->threads, i);
        vector_append(&groups.thread_weights, &tally->cell_count, 1);
        total += tally->cell_count;
    }

    uint64_t share = total / (uint64_t)team_size(job->team) + 1;
    for (int32_t i = 0; i < (int32_t)united->runs.count; i++) {
        const struct united_run *run = vector_at(&united->runs, (size_t)i);
        struct node_ranges ranges =
            add_ranges(job, united, run->cell_count, share, &groups.run_weights);

        vector_append(&groups.run_ranges, &ranges, 1);
        for (uint32_t range = 0; range < ranges.count; range++) {
            vector_append(&groups.group_runs, &i, 1);
        }
    }
    groups.ensemble_ranges = add_ranges(job, united, total, share, &groups.ensemble_weights);
    return groups;
}

void groups_free(struct groups *groups)
{
    vector_free(&groups->thread_weights);
    vector_free(&groups->run_ranges);
    vector_free(&groups->run_weights);
    vector_free(&groups->group_runs);
    vector_free(&groups->ensemble_weights);
}
