/* What is kept of a trace: for each thread, a few lanes of fixed-size records.
 *
 * Every record begins with its time, in nanoseconds. Bytes kept decide the speed, so records are
 * packed, and events that no analysis needs are dropped.
 */
#ifndef SHARDPROF_TRACE_RECORDS_RECORDS_H
#define SHARDPROF_TRACE_RECORDS_RECORDS_H

#include <stdint.h>
#include <string.h>

#include "trace/records/events.h"
#include "trace/records/meanings.h"

#define PACKED __attribute__((packed, aligned(4)))

/* Of records with equal times, those of an earlier lane are visited first. */
enum lane {
    LANE_READINGS, /* struct counter_reading */
    LANE_EVENTS,   /* struct event: calls of every kind, and their details */
    LANE_STATES,   /* struct state */
    LANE_MESSAGES, /* struct message_end */
    LANE_LABELLED, /* struct event, with its type for a kind: the other events of /events */

    LANE_WHOLE_STATES, /* with --records: struct whole_record */
    LANE_WHOLE_EVENTS,
    LANE_WHOLE_MESSAGES, /* struct whole_message */

    /* These are read before the others. */
    LANE_REGIONS,  /* struct event, of a rank's first thread; all owners of the rank get them */
    LANE_BY_EVENT, /* the same, for the events of --by-event */
    LANE_MARKS,    /* struct whole_record: the events that the window flags name */
    LANE_OUTER_CALLERS, /* struct outer_callers, of a rank's first thread */
    LANE_HALVES,        /* struct message_half, under the first thread of the receiver */

    LANE_COUNT,
    VISITED_LANE_COUNT = LANE_REGIONS,
};

/* A tracer that sets a new user function without closing the last would otherwise grow the stack
 * for ever. Past this depth, a new call ends the innermost one.
 */
enum {
    DEEPEST_NESTING = 1 << 16
};

/* The end of a state that lasts until the trace ends. */
#define OPEN_END UINT64_MAX

struct PACKED state {
    uint64_t begin;
    uint64_t end;
    uint32_t state;
};

struct PACKED event {
    uint64_t time;
    uint64_t value;
    uint32_t kind; /* an enum event_kind */
};

enum {
    NAMED_OUTER_CALLERS = 3,
    OUTER_CALLER_SLOTS = NAMED_OUTER_CALLERS + 1,
};

/* The lines of an MPI call's callers, from the second level on. The last slot holds a hash of all
 * further levels. Records of one time add up, slot by slot.
 */
struct PACKED outer_callers {
    uint64_t time;
    uint32_t lines[OUTER_CALLER_SLOTS];
};

/* Extrae reads at most this many counters at once. More at one time make several readings. */
enum {
    READING_SLOTS = 8
};

/* In place of a reading's set: here the thread turns to the tracer's set of counters whose number
 * is in the first slot. It lies among the readings because those of the same moment fall on both
 * sides.
 */
#define SET_CHANGE UINT32_MAX

struct PACKED counter_reading {
    uint64_t time;
    uint32_t set; /* says which counter each slot holds: trace/records/counter_sets.h */
    uint32_t slots[READING_SLOTS];
};

enum message_role {
    MESSAGE_SENT,      /* at the logical send; the only end of a message that is not replayed */
    MESSAGE_POSTED,    /* at the logical receive */
    MESSAGE_COMPLETED, /* at the physical receive */
};

/* A message is seen from its two threads at three times. */
struct PACKED message_end {
    uint64_t time;
    uint64_t partner_time; /* the other side's logical time */
    uint64_t size;
    uint64_t id; /* 0 if the message is not replayed; otherwise unique, and of no other meaning */
    uint32_t partner; /* a rank */
    uint32_t role;
};

/* A send or a receive that has yet to meet the other: trace/sort/matcher.h. */
struct PACKED message_half {
    uint64_t order; /* about the time at which it was posted; rises on each thread */
    uint64_t logical_time;
    uint64_t physical_time;
    uint64_t size;
    uint32_t sender; /* a rank */
    uint32_t thread; /* on its own side */
    uint32_t communicator;
    uint32_t tag;
    uint32_t is_receive;
};

struct PACKED whole_record {
    uint64_t time;
    uint64_t value; /* or the state's end */
    uint32_t type;  /* or the state */
    uint32_t cpu;
};

struct PACKED whole_message {
    uint64_t logical_send;
    uint64_t physical_send;
    uint64_t logical_receive;
    uint64_t physical_receive;
    uint64_t size;
    uint64_t tag;
    uint32_t cpu;
    uint32_t receiver;
    uint32_t receiver_thread;
    uint32_t receiver_cpu;
};

static inline size_t record_size(enum lane lane)
{
    static const size_t sizes[LANE_COUNT] = {
        [LANE_READINGS] = sizeof(struct counter_reading),
        [LANE_EVENTS] = sizeof(struct event),
        [LANE_STATES] = sizeof(struct state),
        [LANE_MESSAGES] = sizeof(struct message_end),
        [LANE_WHOLE_STATES] = sizeof(struct whole_record),
        [LANE_WHOLE_EVENTS] = sizeof(struct whole_record),
        [LANE_WHOLE_MESSAGES] = sizeof(struct whole_message),
        [LANE_LABELLED] = sizeof(struct event),
        [LANE_BY_EVENT] = sizeof(struct event),
        [LANE_REGIONS] = sizeof(struct event),
        [LANE_HALVES] = sizeof(struct message_half),
        [LANE_MARKS] = sizeof(struct whole_record),
        [LANE_OUTER_CALLERS] = sizeof(struct outer_callers),
    };

    return sizes[lane];
}

/* The time of the record at `index`, in an array of records of that size. */
static inline uint64_t record_time(const void *records, size_t size, size_t index)
{
    uint64_t time = 0;

    memcpy(&time, (const char *)records + index * size, sizeof time);
    return time;
}

#endif
