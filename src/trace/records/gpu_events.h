/* The numbers of the states and event types of GPUs, which are those of Extrae's CUDA.
 *
 * An event's value names a kernel, a copy or a call, and has a label. It holds until the next value
 * of its type, and 0 ends it. On a stream, STATE_RUNNING is a kernel and STATE_COPY a transfer.
 */
#ifndef SHARDPROF_TRACE_RECORDS_GPU_EVENTS_H
#define SHARDPROF_TRACE_RECORDS_GPU_EVENTS_H

#include "trace/records/events.h"

enum gpu_state {
    STATE_COPY = 17,
    STATE_ALLOCATING = 30, /* on the host, as is the next */
    STATE_LAUNCH = 32,
};

enum gpu_event_type {
    /* On a CPU thread, beside EVENT_CUDA_CALL. */
    EVENT_OPENACC = 66000000,
    EVENT_OPENACC_DATA = 66000001,
    EVENT_OPENACC_LAUNCH = 66000002,

    /* On a stream. */
    EVENT_COPY = 63000001,
    EVENT_COPY_BYTES = 63000004,
    EVENT_KERNEL = 63000006,

    /* Not Extrae's. In place of a closing 0, this follows the opening event and gives the length,
     * so that records may come in any order and the kernels of one stream may overlap.
     */
    EVENT_GPU_LENGTH = 63999999,
};

#endif
