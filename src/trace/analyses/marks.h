/* Finds the events that the window flags name, thread by thread.
 *
 * Tracing is on from each "on" event to the next "off". The time before a thread's first "off" is
 * often just the program's start-up, so it is kept apart.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_MARKS_H
#define SHARDPROF_TRACE_ANALYSES_MARKS_H

#include "trace/records/trace.h"
#include "trace/records/windows.h"
#include "trace/sort/cursor.h"

struct marks {
    struct event_choice from;
    struct event_choice to;
    uint32_t tracing_type;
    uint64_t duration;

    uint64_t earliest_from;   /* UINT64_MAX while no thread has it */
    uint64_t after_latest_to; /* one past its time; 0 while no thread has it */
    bool was_switched_off;
    struct vector traced; /* of struct interval, united */

    uint64_t first_span_end;  /* the latest first "off" */
    bool has_first_span_work; /* an OpenMP region, or MPI other than setting up, before an "off" */
};

struct marks marks_make(const struct trace *trace, struct event_choice from,
                        struct event_choice to);
void marks_free(struct marks *marks);

/* Takes the shard's selected thread. */
void marks_take_thread(struct marks *marks, struct shard *shard, size_t buffer_budget);

/* Once all threads are in: unites `traced`, with the first span if that is more than start-up. */
void marks_finish(struct marks *marks);

#endif
