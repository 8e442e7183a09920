/* The models that were fitted to a profile: /models. */
#ifndef SHARDPROF_PROFILE_FORMATS_PERUN_MODELS_H
#define SHARDPROF_PROFILE_FORMATS_PERUN_MODELS_H

#include "profile/formats/perun/profile.h"

MUST_CHECK bool perun_add_models(struct perun_profile *profile, struct error *error);

#endif
