/* A profile's stats: /stats. */
#ifndef SHARDPROF_PROFILE_FORMATS_PERUN_STATS_H
#define SHARDPROF_PROFILE_FORMATS_PERUN_STATS_H

#include "profile/formats/perun/profile.h"

MUST_CHECK bool perun_add_stats(struct perun_profile *profile, struct error *error);

#endif
