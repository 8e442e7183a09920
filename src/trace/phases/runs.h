/* Finds the stretches in which a symbol returns with much the same symbols in between.
 *
 * What lies between two visits of a symbol is a turn, and is taken as a set, so that a solver's
 * varying length does no harm. A run of turns goes on while each holds more than half of the run's
 * core. That parts a call's use in start-up from its use in a loop, and two loops that share a
 * call.
 *
 * A symbol that follows itself is one visit. Such a streak is also a run of its own.
 */
#ifndef SHARDPROF_TRACE_PHASES_RUNS_H
#define SHARDPROF_TRACE_PHASES_RUNS_H

#include "trace/phases/sequence.h"

struct visit {
    uint64_t index; /* among the rank's occurrences */
    uint64_t time;
};

struct turn_run {
    uint32_t symbol;
    bool is_streak;
    uint64_t visits;
    struct visit first;
    struct visit last;

    uint64_t longest_turn; /* in time */
    uint64_t fewest_calls; /* of a turn, in visits of any symbol */
    uint64_t most_calls;
    uint64_t size_sum; /* the symbols of each turn; once the run has ended, only its members */

    /* A rich turn holds more than the core. Their spacings are in turns. */
    uint64_t rich_turns;
    uint64_t latest_rich_turn;
    uint64_t least_spacing;
    uint64_t greatest_spacing;

    /* Both hold the symbol itself. */
    uint32_t core_size;
    struct symbol_set core;    /* in every turn */
    struct symbol_set members; /* in two turns or more */
};

/* Reads the whole sequence. Returns its longest runs of three visits or more, in no set order. */
struct vector runs_find(struct sequence *sequence);

/* A turn for each visit, of the mean length. The longest is left out of the mean, so that one pause
 * does not make a brief run long.
 */
static inline uint64_t run_length(const struct turn_run *run)
{
    uint64_t others = run->last.time - run->first.time - run->longest_turn;

    return saturating_add(others, 2 * (others / (run->visits - 2)));
}

/* Orders the longest first. No two runs of a rank are equal. */
int runs_compare(const void *left, const void *right);

#endif
