/* Finds the events that the window flags name, thread by thread.
 *
 * Tracing is on from each "on" event to the next "off". The time before a thread's first "off" is
 * the program's start-up, and is left out, unless tracing is never switched on again.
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
};

struct marks marks_make(const struct trace *trace, struct event_choice from,
                        struct event_choice to);
void marks_free(struct marks *marks);

/* Takes one thread's LANE_MARKS. */
void marks_take_thread(struct marks *marks, struct cursor *events);

#endif
