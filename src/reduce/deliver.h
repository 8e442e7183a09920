/* The last two phases: gather every worker's outbox to worker 0, and write the result. */
#ifndef SHARDPROF_REDUCE_DELIVER_H
#define SHARDPROF_REDUCE_DELIVER_H

#include "reduce/job.h"

/* Collective. Adds /warnings and /provenance, and says the warnings once the file is in place. */
MUST_CHECK bool deliver(struct job *job, struct error *error);

/* Collective. For a job that writes no result: only says the warnings. */
void deliver_warnings(struct job *job);

#endif
