/* Decides whose loops stand for the whole run. Ranks may do different things: a master makes a call
 * for each of its workers in every step.
 */
#ifndef SHARDPROF_TRACE_PHASES_POLL_H
#define SHARDPROF_TRACE_PHASES_POLL_H

#include "trace/phases/loops.h"

/* Two ranks are asked first, and more only if these do not agree. */
enum poll_size {
    FIRST_POLL = 2,
    SECOND_POLL = 31,
};

enum finding {
    FOUND_NO_CALLS,
    FOUND_NO_REPEATS,
    FOUND_BRIEF_REPEATS,
    FOUND_TOO_MANY_SYMBOLS,
    FOUND_LOOP,
};

struct vote {
    uint32_t rank;
    enum finding finding;
    uint64_t iterations; /* of its longest loop */
};

/* A VECTOR_OF(uint32_t): up to `size` of the application's ranks, evenly spread and rising. */
struct vector poll_choose_voters(const struct trace_header *header, uint32_t application,
                                 enum poll_size size);

/* Reads a rank's whole sequence, and sets `loops` to a new VECTOR_OF(struct loop). */
struct vote poll_ask(struct sequence *sequence, uint32_t rank, struct vector *loops);

/* These take a VECTOR_OF(struct vote), by rank. */
bool poll_is_unanimous(const struct vector *votes);

/* The lowest rank with the commonest number of iterations. If fewer than half of those that make
 * calls have a loop, it returns NULL, and sets `reason` to a static text.
 */
const struct vote *poll_winner(const struct vector *votes, const char **reason);

#endif
