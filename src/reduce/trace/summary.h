/* On worker 0 alone: the root attributes, and the tables that need every thread. */
#ifndef SHARDPROF_REDUCE_TRACE_SUMMARY_H
#define SHARDPROF_REDUCE_TRACE_SUMMARY_H

#include "reduce/trace/job.h"

void trace_summarise(struct trace_job *work);

#endif
