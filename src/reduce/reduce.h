/* One whole reduction, from the inputs to the HDF5 file. */
#ifndef SHARDPROF_REDUCE_REDUCE_H
#define SHARDPROF_REDUCE_REDUCE_H

#include "reduce/profile/inputs.h"

/* Collective, with equal options that have passed reduce_options_check(). All workers return the
 * same, and on failure hold the same error. It installs no signal handler.
 */
MUST_CHECK bool reduce(struct team *team, const struct reduce_options *options,
                       struct error *error);

/* Collective, for another driver. Sets the format of the trace that the job's arguments stand for,
 * or NO_TRACE_FORMAT for profiles. `inputs` comes empty, and must last until the trace is read.
 */
MUST_CHECK bool reduce_find_trace(struct job *job, struct inputs *inputs, int *format,
                                  struct error *error);

#endif
