/* Pairs a thread's MPI events into calls.
 *
 * A call opens at a value other than 0 of an MPI event type, and ends at that type's next event, or
 * with the trace. Old tracers show the sends inside a collective. The outer call is then given in
 * pieces around the inner ones, so that what comes out never overlaps.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_MPI_CALLS_H
#define SHARDPROF_TRACE_ANALYSES_MPI_CALLS_H

#include "trace/records/records.h"
#include "trace/records/windows.h"

/* Events with the same time as the call's start. */
struct call_details {
    uint64_t caller;
    uint64_t caller_line;
    uint64_t communicator;
    bool has_communicator;
    bool is_root;
    bool sends;    /* more than 0 bytes; known only for a gather or a scatter */
    bool receives; /* likewise */
};

struct mpi_call {
    uint64_t start;
    uint64_t end;
    uint64_t value; /* which call */
    enum event_kind kind;
    bool is_open;    /* then `end` is the trace's */
    bool is_resumed; /* a later piece of a call */
    struct call_details details;
};

struct call_tracker {
    struct vector calls; /* the last is the latest; the others will not change any more */
    struct call_details early_details;
    uint64_t early_details_time;
    uint64_t latest_event;
    bool has_events;

    /* The events of the calls that have not ended, the innermost last. */
    struct event nested[MPI_KIND_COUNT];
    size_t depth;
    struct call_details interrupted[MPI_KIND_COUNT]; /* of those calls, by kind */
};

struct call_tracker call_tracker_make(void);
void call_tracker_free(struct call_tracker *tracker);

/* Forgets all calls but the latest, and adds those of the thread's next events. */
void call_tracker_take(struct call_tracker *tracker, const struct event *events, size_t count,
                       uint64_t duration);

#endif
