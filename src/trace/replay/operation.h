/* One collective operation as it was measured: a summary of its members' calls.
 *
 * Summaries of any parts add up, in any order, to the same whole.
 */
#ifndef SHARDPROF_TRACE_REPLAY_OPERATION_H
#define SHARDPROF_TRACE_REPLAY_OPERATION_H

#include "trace/analyses/steps.h"
#include "trace/records/mpi_values.h"

/* When a rank entered. */
struct arrival {
    uint64_t time;
    uint32_t rank;
    bool is_known;
};

/* A zeroed struct has no members yet. */
struct operation {
    struct arrival latest;
    struct arrival root; /* unknown unless one member has a better claim than all others */
    uint64_t earliest_end;
    uint64_t last_entry; /* at its home: where its list of entries begins, if it has one */
    uint32_t entered;
    uint16_t call_value; /* the latest member's */
    uint8_t root_claim;
    bool is_mixed;     /* its members make different calls */
    bool is_passed;    /* some member goes on without waiting, on the ideal network */
    bool ends_stretch; /* trace/replay/script.h */
};

static inline struct arrival later_arrival(struct arrival one, struct arrival other)
{
    bool other_wins =
        !one.is_known || other.time > one.time || (other.time == one.time && other.rank < one.rank);

    return other_wins ? other : one;
}

/* Whether the step waits for the operation in the call that enters it, on the ideal network. */
static inline bool step_waits_at_entry(const struct step *step)
{
    return (step->flags & WAITS) && step->kind != STEP_BEGIN_COLLECTIVE &&
           (step->call_value != CALL_REDUCE || (step->flags & IS_FLAGGED_ROOT));
}

/* Whether all members had entered before any left. */
static inline bool operation_overlaps(const struct operation *operation)
{
    return operation->latest.time <= operation->earliest_end;
}

void operation_add_call(struct operation *operation, uint32_t rank, const struct step *step);
void operation_merge(struct operation *operation, const struct operation *part);

/* Whom a member needs under MPI's own rules: the root of a broadcast, the last of all in a barrier,
 * nobody for a leaf of a reduction. Not for the calls of trace/replay/ordered.h.
 */
struct arrival operation_awaited(const struct operation *operation, uint32_t rank,
                                 bool is_flagged_root);

#endif
