#include "trace/records/meanings.h"

#include "trace/records/events.h"

struct meanings meanings_resolve(void)
{
    return (struct meanings){
        .types =
            {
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
                [KIND_TRACING] = EVENT_TRACING,
                [KIND_TRACING_MODE] = EVENT_TRACING_MODE,
            },
        .instructions = EVENT_INSTRUCTIONS,
        .cycles = EVENT_CYCLES,
    };
}

/* PAPI presets and old native counters; native; uncore, whose first numbers are memory use
 * instead; and PMAPI. A million above each lie running totals, which must never be summed.
 */
static bool is_counter(uint32_t type)
{
    return (type >= 42000000 && type < 43000000) || (type >= 44000000 && type < 45000000) ||
           (type >= 46000100 && type < 47000000) || (type >= 48000000 && type < 48010000);
}

enum event_kind meanings_kind(const struct meanings *meanings, uint32_t type)
{
    for (enum event_kind kind = 0; kind < TYPED_KIND_COUNT; kind++) {
        if (meanings->types[kind] == type) {
            return kind;
        }
    }
    return is_counter(type) ? KIND_COUNTER : KIND_NONE;
}
