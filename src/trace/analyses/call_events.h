/* The events of a slice that open or close an MPI call, a user function or a task.
 *
 * Several analyses sum these by what is called. So each *callee* of a thread gets a number,
 * and each event its place in the windows, once for all of them.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_CALL_EVENTS_H
#define SHARDPROF_TRACE_ANALYSES_CALL_EVENTS_H

#include "base/map.h"
#include "trace/records/windows.h"
#include "trace/sort/cursor.h"

enum {
    RECENT_CALLEE_BITS = 9
};

/* The first numbers are those of the value 0, which closes, with each kind in turn. */
struct callee {
    uint64_t value;
    uint64_t kind;
};

struct call_event {
    uint64_t time;
    uint64_t clock; /* the analysed time before it */
    uint32_t callee;
    uint8_t kind;
    bool is_analysed;
};

/* Saves the search for a callee that came lately. */
struct recent_callee {
    uint64_t value; /* 0 if the entry is unused */
    uint32_t kind;
    uint32_t number;
};

struct call_events {
    struct vector events; /* of the latest slice */
    bool has_mpi_time;    /* whether that slice has an event of KIND_MPI_TIME */
    struct map callees;   /* of the thread so far */
    struct recent_callee recent[1 << RECENT_CALLEE_BITS];
};

struct call_events *call_events_create(void) NEVER_NULL;
void call_events_destroy(struct call_events *calls);

/* Before each thread. Forgets the callees. */
void call_events_begin_thread(struct call_events *calls);

/* Takes the LANE_EVENTS of the thread's next slice. */
void call_events_find(struct call_events *calls, struct record_span lane,
                      const struct windows *windows);

static inline bool call_event_opens(const struct call_event *event)
{
    return event->callee >= CALL_KIND_COUNT;
}

static inline size_t callee_count(const struct call_events *calls)
{
    return calls->callees.entries.count;
}

static inline struct callee callee_at(const struct call_events *calls, size_t number)
{
    return ((const struct callee *)calls->callees.entries.items)[number];
}

#endif
