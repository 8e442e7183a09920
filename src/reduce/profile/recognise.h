/* From files to the formats that they seem to have. */
#ifndef SHARDPROF_REDUCE_PROFILE_RECOGNISE_H
#define SHARDPROF_REDUCE_PROFILE_RECOGNISE_H

#include "reduce/profile/inputs.h"

/* Collective. Finds each file's size and formats, with every worker examining a share. */
MUST_CHECK bool inputs_recognise(struct job *job, struct inputs *inputs, struct error *error);

#endif
