/* Plays the script on all workers, or on as many as are worth their meetings. */
#ifndef SHARDPROF_REDUCE_TRACE_IDEAL_H
#define SHARDPROF_REDUCE_TRACE_IDEAL_H

#include "reduce/trace/job.h"

/* How many stretches to cut the script into, at most. */
uint64_t trace_most_stretches(const struct trace_job *work);

/* Collective. Sets the job's ideal times, or says why the replay is stuck. It may move ranks to
 * other workers: then it changes `workers`, which the groups' placement points to.
 */
MUST_CHECK bool trace_find_ideal_times(struct trace_job *work, struct script *script,
                                       struct rank_groups *groups, uint32_t *workers,
                                       struct error *reason);

#endif
