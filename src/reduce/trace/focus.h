/* The part of a run that --focus and --iterations leave. */
#ifndef SHARDPROF_REDUCE_TRACE_FOCUS_H
#define SHARDPROF_REDUCE_TRACE_FOCUS_H

#include "reduce/trace/job.h"

/* Collective. Narrows a VECTOR_OF(struct interval), once the loops are known. */
MUST_CHECK bool trace_narrow_to_focus(struct trace_job *work, struct vector *intervals,
                                      struct error *error);

#endif
