/* The ranks that a cut keeps, and the numbers that they have in it. */
#ifndef SHARDPROF_CUT_KEPT_RANKS_H
#define SHARDPROF_CUT_KEPT_RANKS_H

#include "base/error.h"
#include "trace/records/header.h"

/* Both count from 1, as in Paraver, and are 0 for a rank that is left out. */
struct new_rank {
    uint32_t application;
    uint32_t task;
};

struct kept_ranks {
    const struct trace_header *header; /* borrowed */
    struct new_rank *ranks;            /* for each of the header's */
    uint32_t *applications;            /* likewise: its new number, or 0 */
    uint32_t count;
    uint32_t application_count;
    uint32_t threadless_count; /* of chosen ranks, which are left out: Paraver refuses them */
};

/* Whether a text is a list of ranks, such as "0,4-7". */
bool rank_list_is_valid(const char *list);

/* `list` is valid, or NULL for all ranks. The error names no file. Free it whatever this returns.
 */
MUST_CHECK bool kept_ranks_choose(struct kept_ranks *kept, const struct trace_header *header,
                                  const char *list, struct error *error);
void kept_ranks_free(struct kept_ranks *kept);

static inline bool kept_ranks_has(const struct kept_ranks *kept, uint32_t rank)
{
    return kept->ranks[rank].task != 0;
}

static inline bool kept_ranks_are_all(const struct kept_ranks *kept)
{
    return kept->count == kept->header->ranks.count;
}

#endif
