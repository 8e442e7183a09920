/* The rows of /thread_times, from which the views compute a run's efficiencies. */
#ifndef SHARDPROF_PROFILE_FORMATS_CUBE_THREAD_TIMES_H
#define SHARDPROF_PROFILE_FORMATS_CUBE_THREAD_TIMES_H

#include "profile/formats/cube/archive.h"
#include "profile/tree/builder.h"

/* Adds a row for each CPU thread, or else a warning that says why the profile cannot give them. */
MUST_CHECK bool thread_times_add(const struct cube_archive *archive, struct builder *builder,
                                 struct error *error);

#endif
