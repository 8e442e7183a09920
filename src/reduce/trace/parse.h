/* Parses, sorts and routes in rounds, until every record is in its owner's shard. */
#ifndef SHARDPROF_REDUCE_TRACE_PARSE_H
#define SHARDPROF_REDUCE_TRACE_PARSE_H

#include "reduce/trace/job.h"

MUST_CHECK bool trace_parse(struct trace_job *work, struct error *error);

#endif
