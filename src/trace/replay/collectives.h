/* Matches collective calls: the k-th of each member of a group is one operation, at *turn* k.
 *
 * It needs only measured times, so no worker waits for another's progress. Each sums up the calls
 * of its own ranks, the parts meet at each operation's home, and the whole goes back to the workers
 * with members. The caller delivers the notices between the three stages, with the
 * collectives as their context.
 */
#ifndef SHARDPROF_TRACE_REPLAY_COLLECTIVES_H
#define SHARDPROF_TRACE_REPLAY_COLLECTIVES_H

#include "trace/replay/ordered.h"
#include "trace/replay/rank_groups.h"

/* The operations of one group. They lie in extents, each twice the size of the one before. */
struct series {
    uint64_t turns;
    uint64_t trusted_turns; /* whose members are known to belong together */
    struct vector extents;  /* of uint64_t: where each begins among all operations */
};

struct collectives {
    struct rank_groups *groups; /* borrowed */
    struct series *series;      /* by group */
    struct paged_array operations;
    uint64_t operation_count;

    struct paged_array entries; /* of the ordered operations whose home this is, from 1 */
    uint64_t entry_count;
    struct paged_array answers; /* to this worker's ordered calls, in the order of its streams */

    struct notices outgoing_summaries;
    struct notices outgoing_entries;
    struct notices outgoing_answers;
};

struct collectives collectives_make(struct rank_groups *groups, struct storage *storage);
void collectives_free(struct collectives *collectives);

/* Stage 1. Posts summaries for collectives_take_part(), and entries for collectives_take_entry().
 * It leaves the turns of the memberships at 0.
 */
void collectives_sum_up(struct collectives *collectives, const struct step_streams *streams);
void collectives_take_part(void *context, const void *notice);
void collectives_take_entry(void *context, const void *notice);

/* Stage 2. Posts summaries for collectives_take_whole(), and answers for collectives_take_answer().
 */
void collectives_conclude(struct collectives *collectives);
void collectives_take_whole(void *context, const void *notice);
void collectives_take_answer(void *context, const void *notice);

/* Stage 3. Sets the trusted turns. All are, in a group whose operations are all sound, unless the
 * streams may lack calls. Otherwise the turns may have slipped, and the times must bear them out.
 */
void collectives_judge(struct collectives *collectives, bool may_lack_calls);

/* Valid until the next is asked for. */
struct operation *collectives_operation(struct collectives *collectives, uint32_t group,
                                        uint64_t turn) NEVER_NULL;

/* Whether all members entered, with the same call, and nothing speaks against a guessed group. */
static inline bool collectives_is_sound(const struct collectives *collectives, uint32_t group,
                                        const struct operation *operation)
{
    return operation->entered == collectives->groups->all[group].size && !operation->is_mixed &&
           (group != GROUP_OF_NAMELESS || !call_synchronises(operation->call_value) ||
            operation_overlaps(operation));
}

static inline bool step_enters_operation(const struct step *step)
{
    return step->kind == STEP_COLLECTIVE || step->kind == STEP_BEGIN_COLLECTIVE ||
           step->kind == STEP_INITIALISE || step->kind == STEP_UNSCOPED;
}

#endif
