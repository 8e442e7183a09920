/* A profile's resources: /resource_types, /properties, /aggregates, /samples and /snapshots. */
#ifndef SHARDPROF_PROFILE_FORMATS_PERUN_RESOURCES_H
#define SHARDPROF_PROFILE_FORMATS_PERUN_RESOURCES_H

#include "profile/formats/perun/profile.h"

MUST_CHECK bool perun_add_resources(struct perun_profile *profile, struct error *error);

#endif
