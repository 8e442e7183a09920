/* The time in MPI that a trace in burst mode gives in place of calls.
 *
 * The tracer writes a zero where an interval starts, and its time in MPI where it ends. Some
 * releases write a thread's last interval twice, so of values with one time only the first counts.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_MPI_STATISTICS_H
#define SHARDPROF_TRACE_ANALYSES_MPI_STATISTICS_H

#include "trace/records/records.h"
#include "trace/records/windows.h"

/* Of one thread. It begins zeroed. */
struct mpi_statistics {
    struct interval interval; /* from the moment before the latest event's, if there is one */
    bool has_events;
    bool is_counted;
};

/* Takes an event of KIND_MPI_TIME. Returns whether its value is the time in MPI of `interval`. */
static inline bool mpi_statistics_take(struct mpi_statistics *statistics, const struct event *event)
{
    if (!statistics->has_events || event->time > statistics->interval.end) {
        uint64_t start = statistics->has_events ? statistics->interval.end : event->time;
        *statistics = (struct mpi_statistics){{start, event->time}, true, false};
    }

    bool counts = event->value != 0 && !statistics->is_counted;
    statistics->is_counted |= counts;
    return counts;
}

#endif
