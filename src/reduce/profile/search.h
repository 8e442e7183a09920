/* From arguments to files, by one rule for all formats. */
#ifndef SHARDPROF_REDUCE_PROFILE_SEARCH_H
#define SHARDPROF_REDUCE_PROFILE_SEARCH_H

#include "reduce/profile/inputs.h"

/* On worker 0. Lists the files named, those in @LIST files, and those under directories, where
 * hidden names and editors' backups are passed over with a warning.
 */
MUST_CHECK bool inputs_search(struct job *job, struct inputs *inputs, struct error *error);

#endif
