/* Matches the collectives, posts the waits, and replays the ranks on an ideal network. A replay
 * that cannot finish is only a warning.
 */
#ifndef SHARDPROF_REDUCE_TRACE_REPLAY_H
#define SHARDPROF_REDUCE_TRACE_REPLAY_H

#include "reduce/trace/job.h"

MUST_CHECK bool trace_replay(struct trace_job *work, struct error *error);

#endif
