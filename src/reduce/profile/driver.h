/* The pipeline for profiles, from the arguments to finished tables in the job's outbox. */
#ifndef SHARDPROF_REDUCE_PROFILE_DRIVER_H
#define SHARDPROF_REDUCE_PROFILE_DRIVER_H

#include "reduce/job.h"

/* Collective. All workers return the same. */
MUST_CHECK bool reduce_profiles(struct job *job, struct error *error);

#endif
