/* The numbers of states and event types that have a meaning here.
 *
 * They are those of the newest Extrae, since those are the ones that analysts know and that the
 * tables give. A format that has other numbers, or none, writes its records in these. What a type
 * means in one trace is for trace/records/meanings.h to say.
 */
#ifndef SHARDPROF_TRACE_RECORDS_EVENTS_H
#define SHARDPROF_TRACE_RECORDS_EVENTS_H

#include <stdbool.h>
#include <stdint.h>

enum thread_state {
    STATE_IDLE = 0,
    STATE_RUNNING = 1,
    STATE_NOT_CREATED = 2,
    STATE_WAITING_FOR_MESSAGE = 3,
    STATE_BLOCKING_SEND = 4,
    STATE_SYNCHRONISATION = 5,
    STATE_TEST = 6,
    STATE_FORK_JOIN = 7,
    STATE_WAIT = 8,
    STATE_IMMEDIATE_SEND = 10,
    STATE_IMMEDIATE_RECEIVE = 11,
    STATE_IO = 12,
    STATE_GROUP = 13,
    STATE_TRACING_DISABLED = 14,
    STATE_OTHER = 15,
    STATE_SEND_RECEIVE = 16,
    STATE_ONE_SIDED = 25,
};

enum event_type {
    EVENT_SAMPLE = 30000000,
    EVENT_TRACING = 40000012,
    EVENT_TRACING_MODE = 40000018,
    EVENT_COUNTER_SET = 41999999,
    EVENT_INSTRUCTIONS = 42000050,
    EVENT_CYCLES = 42000059,
    EVENT_NATIVE_COUNTER = 44000000, /* the first */
    EVENT_JAVA = 48000001,           /* the first of four */

    EVENT_MPI_POINT_TO_POINT = 50000001,
    EVENT_MPI_COLLECTIVE = 50000002,
    EVENT_MPI_OTHER = 50000003,
    EVENT_MPI_ONE_SIDED = 50000004,
    EVENT_MPI_IO = 50000005,
    EVENT_MPI_SENT_SIZE = 50100001,
    EVENT_MPI_RECEIVED_SIZE = 50100002,
    EVENT_MPI_ROOT = 50100003,
    EVENT_MPI_COMMUNICATOR = 50100004,
    EVENT_MPI_TIME = 54000009, /* in burst mode */
    EVENT_CALLER = 70000001,
    EVENT_CALLER_LINE = 80000001,
    EVENT_LAST_CALLER_LINE = 80000100, /* there is a type for each level */

    EVENT_USER_FUNCTION = 60000019,
    EVENT_PARALLEL = 60000001,
    EVENT_OUTLINED = 60000018,
    EVENT_OUTLINED_LINE = 60000118,
    EVENT_TASK = 60000023,

    EVENT_CUDA_CALL = 63000000,
    EVENT_HIP_CALL = 63500000,

    /* The second OpenMP numbering, of Extrae's libnewomptrace. */
    EVENT_NEW_PARALLEL = 60002,
    EVENT_NEW_OUTLINED = 60012,
    EVENT_NEW_OUTLINED_LINE = 60013,
    EVENT_NEW_TASK = 60018,
};

/* Values of EVENT_TRACING_MODE. */
enum tracing_mode {
    MODE_DETAILED = 1,
    MODE_BURSTS = 2,
};

/* An event that the user names. */
struct event_choice {
    bool is_given;
    uint32_t type;
    uint64_t value;
    bool takes_any_value; /* but 0 */
    uint64_t occurrence;  /* on one thread, from 1 */
};

#endif
