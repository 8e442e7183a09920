/* The first phase: gives every worker its share of the input, the header and its threads. */
#ifndef SHARDPROF_REDUCE_TRACE_PLAN_H
#define SHARDPROF_REDUCE_TRACE_PLAN_H

#include "reduce/trace/job.h"

MUST_CHECK bool trace_plan(struct trace_job *work, struct error *error);

/* Its two halves. The second reads the whole input, if the format has a first pass. */
MUST_CHECK bool trace_share_out(struct trace_job *work, struct error *error);
MUST_CHECK bool trace_describe(struct trace_job *work, struct error *error);

#endif
