/* What one thread's readings of each hardware counter add up to, and how far they can be trusted.
 *
 * A tracer may turn from one set of counters to another. A counter is live from one such change to
 * the next if it was read in between, and a rate must be taken over that time alone.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_COUNTER_SUMS_H
#define SHARDPROF_TRACE_ANALYSES_COUNTER_SUMS_H

#include "trace/analyses/analysis.h"
#include "trace/analyses/burst_pieces.h"

struct counter_sum {
    uint64_t type;
    uint64_t total;
    uint64_t useful;
    struct piece_mark mark;
    uint64_t live_time; /* useful, up to the latest change of set */
    uint64_t garbage_count;
    uint64_t first_garbage_time;
    uint64_t useful_garbage_count;
};

struct counter_sums {
    const struct trace *trace; /* borrowed */
    struct map by_type;

    uint32_t set;
    uint64_t change_count;
    uint64_t change_time;
    uint64_t useful_before_change;
};

struct counter_sums counter_sums_make(const struct trace *trace);
void counter_sums_free(struct counter_sums *sums);

/* Adds a reading to the counter's total and to its useful count. `by_span` may be NULL. */
void counter_sums_take(struct counter_sums *sums, const struct burst_pieces *pieces, uint32_t type,
                       struct counted reading, struct span_counts *by_span);

/* The readings up to this change must have been taken. */
void counter_sums_change_set(struct counter_sums *sums, const struct burst_pieces *pieces,
                             uint64_t time, uint32_t set);

/* Appends the thread's struct counter_row to `rows`, and fills in the counters' columns of
 * `thread`, whose useful time must be there already.
 */
void counter_sums_finish(struct counter_sums *sums, const struct burst_pieces *pieces,
                         struct thread_row *thread, struct vector *rows);

/* After finishing. */
void counter_sums_warn(const struct counter_sums *sums, struct analysis_output output,
                       const struct place *place);

static inline struct counter_sum *counter_sums_of(struct counter_sums *sums, uint64_t type)
{
    return MAP_ENTER(&sums->by_type, &type);
}

#endif
