/* The metric that a Caliper attribute measures. */
#ifndef SHARDPROF_PROFILE_FORMATS_CALIPER_METRIC_H
#define SHARDPROF_PROFILE_FORMATS_CALIPER_METRIC_H

#include "profile/tree/model.h"

/* Named as Hatchet names it. The texts are borrowed, and `alias` and `unit` may be NULL. */
struct metric caliper_metric(const char *attribute, const char *alias, const char *unit);

#endif
