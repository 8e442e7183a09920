/* Gathers the steps, and replays them on worker 0. One that cannot finish is only a warning. */
#ifndef SHARDPROF_REDUCE_TRACE_REPLAY_H
#define SHARDPROF_REDUCE_TRACE_REPLAY_H

#include "reduce/trace/job.h"

MUST_CHECK bool trace_replay(struct trace_job *work, struct error *error);

#endif
