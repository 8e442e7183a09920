/* The pipeline for profiles, from recognised files to finished tables in the job's outbox. */
#ifndef SHARDPROF_REDUCE_PROFILE_DRIVER_H
#define SHARDPROF_REDUCE_PROFILE_DRIVER_H

#include "reduce/profile/inputs.h"

/* Collective. All workers return the same. It frees the inputs once they are read. */
MUST_CHECK bool reduce_profiles(struct job *job, struct inputs *inputs, struct error *error);

#endif
