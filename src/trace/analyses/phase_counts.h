/* Divides the useful count of one counter on one thread among the phases.
 *
 * It is told only of the first reading past a phase's end, and of the thread's final count. The
 * piece of a burst that such a reading ends is shared by time, as at the edge of a window.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_PHASE_COUNTS_H
#define SHARDPROF_TRACE_ANALYSES_PHASE_COUNTS_H

#include "trace/records/phases.h"

struct phase_counts {
    struct phases *phases; /* borrowed; NULL for a thread that does not count */
    const struct windows *windows;
    enum phase_counter counter;
    size_t current;
    uint64_t divided; /* of the thread's count */
};

/* The end of the phase in which a reading at `time` lies. */
uint64_t phase_counts_next_edge(const struct phases *phases, uint64_t time);

/* A reading at `time` has raised the thread's count from `before` to `after`. */
void phase_counts_take(struct phase_counts *counts, uint64_t time, struct interval piece,
                       uint64_t before, uint64_t after);

/* `count` is UINT64_MAX if it cannot be trusted. That makes the sums of all phases unknown. */
void phase_counts_finish(struct phase_counts *counts, uint64_t count);

#endif
