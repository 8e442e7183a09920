/* Leads the analyses through the owned threads, and then frees the shard's records. */
#ifndef SHARDPROF_REDUCE_TRACE_ANALYSE_H
#define SHARDPROF_REDUCE_TRACE_ANALYSE_H

#include "reduce/trace/job.h"

MUST_CHECK bool trace_analyse(struct trace_job *work, struct error *error);

#endif
