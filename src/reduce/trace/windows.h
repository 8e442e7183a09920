/* Turns the window flags into intervals. */
#ifndef SHARDPROF_REDUCE_TRACE_WINDOWS_H
#define SHARDPROF_REDUCE_TRACE_WINDOWS_H

#include "reduce/trace/job.h"

MUST_CHECK bool trace_choose_windows(struct trace_job *work, struct error *error);

#endif
