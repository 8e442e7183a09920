/* Finds the stretches in which a symbol returns with much the same symbols in between.
 *
 * What lies between two visits of a symbol is a turn, and is taken as a set, so that a solver's
 * varying length does no harm. A repetition goes on while each turn holds more than half of the
 * repetition's core. That parts a call's use in start-up from its use in a loop, and two loops that
 * share a call.
 *
 * A symbol that follows itself is one visit. Such a streak is also a repetition of its own.
 */
#ifndef SHARDPROF_TRACE_PHASES_REPETITIONS_H
#define SHARDPROF_TRACE_PHASES_REPETITIONS_H

#include "trace/phases/sequence.h"

struct visit {
    uint64_t index; /* among the rank's occurrences */
    uint64_t time;
};

struct repetition {
    uint32_t symbol;
    bool is_streak;
    uint64_t visits;
    struct visit first;
    struct visit last;

    uint64_t longest_turn; /* in time */
    uint64_t fewest_calls; /* of a turn, in visits of any symbol */
    uint64_t most_calls;
    uint64_t size_sum; /* the symbols of each turn; after the end, only the members */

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

/* Reads the whole sequence. Returns its longest repetitions of three visits or more, unsorted. */
struct vector repetitions_find(struct sequence *sequence);

/* A turn for each visit, of the mean length. The longest is left out of the mean, so that one pause
 * does not make a brief repetition long.
 */
static inline uint64_t repetition_length(const struct repetition *repetition)
{
    uint64_t others = repetition->last.time - repetition->first.time - repetition->longest_turn;

    return saturating_add(others, 2 * (others / (repetition->visits - 2)));
}

/* Orders the longest first. No two repetitions of a rank are equal. */
int repetitions_compare(const void *left, const void *right);

#endif
