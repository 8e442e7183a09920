/* What the name of a kernel, a copy or a runtime call says of it. Tools number these as they like,
 * but take the names from CUDA, HIP and OpenACC.
 */
#ifndef SHARDPROF_TRACE_RECORDS_GPU_NAMES_H
#define SHARDPROF_TRACE_RECORDS_GPU_NAMES_H

#include <stdbool.h>

enum copy_direction {
    COPY_TO_DEVICE,  /* "HtoD", "Host-to-Device" */
    COPY_TO_HOST,    /* "DtoH", "Device-to-Host" */
    COPY_AMONG_GPUS, /* "DtoD", "PtoP", "Device-to-Device": within one, or between two */
    COPY_MEMSET,
    COPY_UNKNOWN,
    COPY_DIRECTION_COUNT,
};

enum gpu_call_role {
    GPU_CALL_LAUNCH,
    GPU_CALL_SYNCHRONISE,
    GPU_CALL_COPY,
    GPU_CALL_OTHER,
    GPU_CALL_ROLE_COUNT,
};

/* Whether it is NCCL's or RCCL's, and so a transfer and no computation. */
bool kernel_communicates(const char *name);

enum copy_direction copy_direction_of(const char *name);
enum gpu_call_role gpu_call_role_of(const char *name);

#endif
