/* Every hardware counter of one thread, divided among spans such as call sites or functions.
 *
 * The pieces of useful time are those of burst_pieces.h, so the spans add up to the thread's useful
 * counts. A piece belongs, with its time, to the span in which it ends. Spans are numbered from 0.
 * Memory grows with spans times counters, and not with the records.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_SPAN_COUNTERS_H
#define SHARDPROF_TRACE_ANALYSES_SPAN_COUNTERS_H

#include "trace/analyses/analysis.h"
#include "trace/analyses/burst_pieces.h"
#include "trace/records/counter_sets.h"

/* The span of a piece that ends at `time`. Times do not fall from call to call. */
typedef size_t span_finder(void *context, uint64_t time);

struct span_cell {
    uint64_t count;     /* UINT64_MAX with a garbage reading */
    uint64_t live_time; /* useful */
    uint64_t waiting;   /* bursts that have left the log, and take the next reading */
};

struct span_counter {
    uint64_t type;
    struct piece_mark mark;
    struct vector cells; /* for each span */
};

struct span_time {
    uint64_t total;        /* up to the latest change of set, and all of it once finished */
    uint64_t since_change; /* of set */
};

/* Within a slice, the counts of one set gather here on their way to the cells. */
struct span_step {
    uint64_t sums[READING_SLOTS];
    bool is_listed;
};

struct span_counters {
    const struct trace *trace; /* borrowed */
    span_finder *find_span;
    void *context;

    struct map by_type;         /* of struct span_counter */
    struct span_counter unread; /* what a counter is before its first reading */
    struct vector times;        /* of struct span_time, for each span */

    struct burst_pieces pieces;
    uint64_t timed;    /* the useful time that spans have been given */
    struct vector log; /* of size_t: the spans of the latest whole bursts */

    /* The set of the latest reading. While `is_in_step`, its counters have `mark` for their own. */
    const struct counter_set *set;
    struct span_counter *slots[READING_SLOTS];
    struct piece_mark mark;
    bool is_in_step;
    struct vector steps;         /* of struct span_step, for each span */
    struct vector spans_in_step; /* of size_t: those whose step is not empty */

    uint32_t tracer_set;
    uint64_t change_count;
    uint64_t change_time;
};

/* A zeroed struct may be freed too. */
struct span_counters span_counters_make(const struct trace *trace, const struct windows *windows,
                                        span_finder *find_span, void *context);
void span_counters_free(struct span_counters *counters);

/* There must be room for a span before the finder gives it. */
void span_counters_reserve(struct span_counters *counters, size_t span_count);

void span_counters_visit(struct span_counters *counters, const struct slice *slice);

/* Says that no record before `time` is still to come, so the finder may forget what lies before. */
void span_counters_pass(struct span_counters *counters, uint64_t time);

/* Gives all that one span has, or waits for, to another. */
void span_counters_move(struct span_counters *counters, size_t from, size_t to);

/* After the last slice. */
void span_counters_finish(struct span_counters *counters);

#endif
