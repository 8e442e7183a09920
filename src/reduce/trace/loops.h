/* Finds the run's loops in the records of a few ranks, and gives its phases to every worker. */
#ifndef SHARDPROF_REDUCE_TRACE_LOOPS_H
#define SHARDPROF_REDUCE_TRACE_LOOPS_H

#include "reduce/trace/job.h"

MUST_CHECK bool trace_find_loops(struct trace_job *work, struct error *error);

#endif
