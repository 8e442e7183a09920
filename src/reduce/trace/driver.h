/* The reduction of one trace. */
#ifndef SHARDPROF_REDUCE_TRACE_DRIVER_H
#define SHARDPROF_REDUCE_TRACE_DRIVER_H

#include "reduce/job.h"
#include "trace/formats/format.h"

/* Collective. Leaves the result's tables in the workers' outboxes. */
MUST_CHECK bool reduce_trace(struct job *job, const struct trace_format *format,
                             struct error *error);

#endif
