/* The numbers in Extrae's traces that have a meaning here. */
#ifndef SHARDPROF_TRACE_RECORDS_EVENTS_H
#define SHARDPROF_TRACE_RECORDS_EVENTS_H

#include <stdbool.h>
#include <stdint.h>

enum paraver_state {
    STATE_IDLE = 0,
    STATE_RUNNING = 1,
    STATE_TRACING_DISABLED = 14,
};

enum event_type {
    EVENT_TRACING = 40000012,
    EVENT_TRACING_MODE = 40000018,
    EVENT_INSTRUCTIONS = 42000050,
    EVENT_CYCLES = 42000059,

    EVENT_MPI_POINT_TO_POINT = 50000001,
    EVENT_MPI_COLLECTIVE = 50000002,
    EVENT_MPI_OTHER = 50000003,
    EVENT_MPI_ONE_SIDED = 50000004,
    EVENT_MPI_IO = 50000005,
    EVENT_MPI_ROOT = 50100003,
    EVENT_MPI_COMMUNICATOR = 50100004,
    EVENT_CALLER = 70000001,
    EVENT_CALLER_LINE = 80000001,

    EVENT_USER_FUNCTION = 60000019,
    EVENT_PARALLEL = 60000001,
    EVENT_OUTLINED = 60000018,
    EVENT_OUTLINED_LINE = 60000118,
    EVENT_TASK = 60000023,

    /* The second OpenMP numbering, of Extrae's libnewomptrace. */
    EVENT_NEW_PARALLEL = 60002,
    EVENT_NEW_OUTLINED = 60012,
    EVENT_NEW_OUTLINED_LINE = 60013,
    EVENT_NEW_TASK = 60018,
};

/* The types that the analyses read, under numbers that take one byte. */
enum event_kind {
    KIND_MPI_POINT_TO_POINT,
    KIND_MPI_COLLECTIVE,
    KIND_MPI_OTHER,
    KIND_MPI_ONE_SIDED,
    KIND_MPI_IO,

    KIND_MPI_ROOT,
    KIND_MPI_COMMUNICATOR,
    KIND_CALLER,
    KIND_CALLER_LINE,

    KIND_USER_FUNCTION,
    KIND_TASK,
    KIND_NEW_TASK,

    KIND_PARALLEL,
    KIND_NEW_PARALLEL,
    KIND_OUTLINED,
    KIND_NEW_OUTLINED,
    KIND_OUTLINED_LINE,
    KIND_NEW_OUTLINED_LINE,

    KIND_LATEST, /* of no type: it stands for a thread's events in one round, at the latest's time
                  */
    MPI_KIND_COUNT = KIND_MPI_IO + 1,
};

static inline uint32_t event_type_of(enum event_kind kind)
{
    static const uint32_t types[] = {
        [KIND_MPI_POINT_TO_POINT] = EVENT_MPI_POINT_TO_POINT,
        [KIND_MPI_COLLECTIVE] = EVENT_MPI_COLLECTIVE,
        [KIND_MPI_OTHER] = EVENT_MPI_OTHER,
        [KIND_MPI_ONE_SIDED] = EVENT_MPI_ONE_SIDED,
        [KIND_MPI_IO] = EVENT_MPI_IO,
        [KIND_MPI_ROOT] = EVENT_MPI_ROOT,
        [KIND_MPI_COMMUNICATOR] = EVENT_MPI_COMMUNICATOR,
        [KIND_CALLER] = EVENT_CALLER,
        [KIND_CALLER_LINE] = EVENT_CALLER_LINE,
        [KIND_USER_FUNCTION] = EVENT_USER_FUNCTION,
        [KIND_TASK] = EVENT_TASK,
        [KIND_NEW_TASK] = EVENT_NEW_TASK,
        [KIND_PARALLEL] = EVENT_PARALLEL,
        [KIND_NEW_PARALLEL] = EVENT_NEW_PARALLEL,
        [KIND_OUTLINED] = EVENT_OUTLINED,
        [KIND_NEW_OUTLINED] = EVENT_NEW_OUTLINED,
        [KIND_OUTLINED_LINE] = EVENT_OUTLINED_LINE,
        [KIND_NEW_OUTLINED_LINE] = EVENT_NEW_OUTLINED_LINE,
        [KIND_LATEST] = 0,
    };

    return types[kind];
}

/* Values of EVENT_TRACING_MODE. */
enum tracing_mode {
    MODE_DETAILED = 1,
    MODE_BURSTS = 2,
};

/* An event that the user names: TYPE=VALUE[:N]. */
struct event_choice {
    bool is_given;
    uint32_t type;
    uint64_t value;
    uint64_t occurrence; /* on one thread, from 1 */
};

static inline bool event_is_mpi_call(uint32_t type)
{
    return type >= EVENT_MPI_POINT_TO_POINT && type <= EVENT_MPI_IO;
}

/* PAPI presets and old native counters; native; uncore, whose first numbers are memory use
 * instead; and PMAPI. A million above each lie running totals, which must never be summed.
 */
static inline bool event_is_counter(uint32_t type)
{
    return (type >= 42000000 && type < 43000000) || (type >= 44000000 && type < 45000000) ||
           (type >= 46000100 && type < 47000000) || (type >= 48000000 && type < 48010000);
}

#endif
