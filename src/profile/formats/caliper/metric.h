/* The metric that a Caliper attribute measures. */
#ifndef SHARDPROF_PROFILE_FORMATS_CALIPER_METRIC_H
#define SHARDPROF_PROFILE_FORMATS_CALIPER_METRIC_H

#include "profile/tree/model.h"

/* False for the numbers that only tell records apart, such as a thread's. */
bool caliper_is_metric(const char *attribute);

/* Named as Hatchet names it. The texts are borrowed, and `alias` and `unit` may be NULL.
 * `duration_unit` is that of a plain "time.duration", or NULL if it is unknown.
 */
struct metric caliper_metric(const char *attribute, const char *alias, const char *unit,
                             const char *duration_unit);

#endif
