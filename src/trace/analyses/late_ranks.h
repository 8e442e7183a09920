/* What each rank waited and made the others wait: /late_ranks.
 *
 * A worker knows what its own ranks waited for, so the parts go to the owners of the late ranks.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_LATE_RANKS_H
#define SHARDPROF_TRACE_ANALYSES_LATE_RANKS_H

#include "base/map.h"
#include "base/outbox.h"
#include "trace/records/labels.h"

struct rank_and_call {
    uint32_t rank;
    uint32_t type;
    uint32_t value;
};

struct lateness {
    struct rank_and_call key;
    uint32_t padding;
    uint64_t waited; /* by the rank, in this call */
    uint64_t caused; /* by the rank, to others in this call */
};

struct late_ranks {
    struct map parts; /* of struct lateness */
};

struct late_ranks late_ranks_make(void);
void late_ranks_free(struct late_ranks *ranks);

void late_ranks_add(struct late_ranks *ranks, const struct lateness *more);

/* Once it holds all the parts of its ranks. */
void late_ranks_post(struct late_ranks *ranks, const struct labels *labels, struct outbox *outbox);

#endif
