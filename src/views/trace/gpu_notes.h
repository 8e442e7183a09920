/* What `scaling` and `compare` say of each run's GPUs beside their tables. */
#ifndef SHARDPROF_VIEWS_TRACE_GPU_NOTES_H
#define SHARDPROF_VIEWS_TRACE_GPU_NOTES_H

#include "views/trace/summary.h"

/* Appends to a VECTOR_OF(const char *) whether ranks share devices, the device that the others
 * wait for, and the costliest kernel.
 */
void trace_gpu_notes(const struct trace_summary *traces, size_t count, struct vector *sentences,
                     struct arena *texts);

#endif
