/* What the event types of one trace mean: an MPI call, a region, a counter.
 *
 * This is the one place that knows. Records and analyses speak of kinds, and come back here for the
 * type under which a kind has its labels. Some types changed their numbers between releases of
 * Extrae, and a trace does not name its release, so these are found by their labels.
 */
#ifndef SHARDPROF_TRACE_RECORDS_MEANINGS_H
#define SHARDPROF_TRACE_RECORDS_MEANINGS_H

#include <stdint.h>

#include "trace/records/labels.h"

/* Each of these stands for one type, under a number that takes one byte. */
enum event_kind {
    KIND_MPI_POINT_TO_POINT,
    KIND_MPI_COLLECTIVE,
    KIND_MPI_OTHER,
    KIND_MPI_ONE_SIDED,
    KIND_MPI_IO,

    KIND_USER_FUNCTION,
    KIND_TASK,
    KIND_NEW_TASK,

    KIND_MPI_SENT_SIZE,
    KIND_MPI_RECEIVED_SIZE,
    KIND_MPI_ROOT,
    KIND_MPI_COMMUNICATOR,
    KIND_CALLER,
    KIND_CALLER_LINE,
    KIND_MPI_TIME,

    KIND_PARALLEL,
    KIND_NEW_PARALLEL,
    KIND_OUTLINED,
    KIND_NEW_OUTLINED,
    KIND_OUTLINED_LINE,
    KIND_NEW_OUTLINED_LINE,

    /* Those that a trace does not have, have the type 0. */
    KIND_CUDA_CALL,
    KIND_HIP_CALL,
    KIND_OPENACC,
    KIND_OPENACC_DATA,
    KIND_OPENACC_LAUNCH,
    KIND_CUDA_KERNEL,
    KIND_HIP_KERNEL,
    KIND_COMMUNICATION_KERNEL,
    KIND_CUDA_COPY,
    KIND_HIP_COPY,
    KIND_CUDA_BYTES,
    KIND_HIP_BYTES,
    KIND_GPU_LENGTH,
    KIND_ARROW_IN, /* a sized arrow reaches a stream, and the value is its size */
    KIND_ARROW_OUT,

    KIND_TRACING,
    KIND_TRACING_MODE,
    KIND_COUNTER_SET,

    /* These have no type of their own. */
    KIND_LATEST, /* stands for all the events of a thread that one worker read, at the time of the
                    latest */
    KIND_COUNTER,
    KIND_NONE,

    MPI_KIND_COUNT = KIND_MPI_IO + 1,
    CALL_KIND_COUNT = KIND_NEW_TASK + 1,
    TYPED_KIND_COUNT = KIND_LATEST,
};

struct meanings {
    uint32_t types[TYPED_KIND_COUNT];

    /* Two of the counters. */
    uint32_t instructions;
    uint32_t cycles;

    bool has_java; /* whose events have the numbers of IBM's first counters */
};

/* Those of the newest Extrae. */
struct meanings meanings_resolve(void);

/* Corrects them to what a trace's labels say. */
void meanings_follow_labels(struct meanings *meanings, const struct labels *labels);

enum event_kind meanings_kind(const struct meanings *meanings, uint32_t type);

/* The lines of an MPI call's callers, beyond the first. */
bool type_is_outer_caller(uint32_t type);

/* The callers of a sample or of an MPI call, as functions and as lines. */
bool type_is_stack_level(uint32_t type);

#endif
