/* The reduction of one Paraver trace. */
#ifndef SHARDPROF_REDUCE_TRACE_DRIVER_H
#define SHARDPROF_REDUCE_TRACE_DRIVER_H

#include "reduce/job.h"

/* Collective. Leaves the result's tables in the workers' outboxes. */
MUST_CHECK bool reduce_trace(struct job *job, struct error *error);

#endif
