/* Which metrics of a call tree are costs, so that their rise is a regression. */
#ifndef SHARDPROF_VIEWS_COMPARE_COSTS_H
#define SHARDPROF_VIEWS_COMPARE_COSTS_H

#include "views/profile/profile.h"

/* An array by metric, which the caller frees. */
bool *find_costs(const struct profile *profile) NEVER_NULL;

#endif
