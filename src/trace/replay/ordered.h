/* Collectives whose members each wait for a part of the others, so that no summary will do.
 *
 * A member of a scan waits for those before it in the communicator. A member of an unscoped call
 * waits for those that had entered when it left. Each sends its entry to the operation's home,
 * which puts them in order and answers.
 */
#ifndef SHARDPROF_TRACE_REPLAY_ORDERED_H
#define SHARDPROF_TRACE_REPLAY_ORDERED_H

#include "trace/analyses/notices.h"
#include "trace/replay/operation.h"

struct ordered_entry {
    uint64_t start;
    uint64_t end;
    uint64_t number; /* among the ordered calls of its worker */
    uint64_t id;     /* for signals to this call; unique in the trace */
    uint64_t turn;
    uint64_t previous; /* at the home: the next in the operation's list */
    uint32_t group;
    uint32_t rank;
    uint32_t place; /* within the communicator */
    uint32_t waits;
};

struct signal_address {
    uint64_t id; /* 0 for nobody */
    uint64_t rank;
};

/* In the replay, the members of an unscoped call form a chain in the order in which they left.
 * Each waits for the one before it, and for the entries that came between the two.
 */
struct ordered_answer {
    uint64_t number;
    struct arrival late;

    struct signal_address told_of_entry;
    uint64_t id;
    uint64_t awaited_signals;
    struct signal_address told_of_end;
};

static inline bool step_is_ordered(const struct step *step)
{
    return step->kind == STEP_UNSCOPED || call_is_scan(step->call_value);
}

/* Both take the entries of all members, which they reorder, and post an answer to each. */
void ordered_answer_scan(struct vector *entries, struct notices *answers);
void ordered_answer_unscoped(struct vector *entries, struct notices *answers);

#endif
