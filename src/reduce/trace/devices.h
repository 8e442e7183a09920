/* The phase that finds how busy each GPU was, and when it was idle for longest.
 *
 * It comes before the analyses, which then tell what the host did in those gaps. For a trace
 * without GPUs it does nothing, and the workers do not meet.
 */
#ifndef SHARDPROF_REDUCE_TRACE_DEVICES_H
#define SHARDPROF_REDUCE_TRACE_DEVICES_H

#include "reduce/trace/job.h"

MUST_CHECK bool trace_unite_devices(struct trace_job *work, struct error *error);

#endif
