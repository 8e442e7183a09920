/* One quantity, such as time, as a pair of metrics: with and without a node's callees. */
#ifndef SHARDPROF_VIEWS_PROFILE_MEASURE_H
#define SHARDPROF_VIEWS_PROFILE_MEASURE_H

#include "base/units.h"
#include "profile/tree/statistics.h"
#include "views/profile/profile.h"

/* Either may be absent, and both are in a result without metrics. A metric that has no scope, such
 * as calls, is a `self`.
 */
struct measure {
    int32_t inclusive;
    int32_t self;
    const char *name; /* the quantity; both texts belong to the profile */
    const char *unit;
    bool is_summable; /* over nodes, unlike a minimum or an average */
};

/* The metric and its partner, which has the same quantity and unit. The partner of an inclusive
 * metric is the one that adds up to it: "time (self)" if there is one, before "time".
 */
struct measure measure_of(const struct profile *profile, int32_t metric);

/* The measure of this name: a quantity or else a metric, with " [UNIT]" after it where only that
 * tells two apart. For NULL, the one that looks most like wall time. Those that `has_values` marks,
 * by metric, come before all others; it may be NULL. An unknown name is a usage error.
 */
MUST_CHECK bool measure_find(const struct profile *profile, const char *name,
                             const bool *has_values, struct measure *measure, struct error *error);

/* Appends each measure once to a VECTOR_OF(struct measure), in the order of /metrics. */
void measure_list(const struct profile *profile, struct vector *measures);

/* Appends the name that --metric takes, in quotes: with its unit if another shares the name. */
void measure_append_name(struct vector *text, const struct profile *profile,
                         const struct measure *measure);

/* The plain exclusive metric beside a measure's "... (self)", or ABSENT_METRIC. */
int32_t measure_fallback(const struct profile *profile, const struct measure *measure);

/* The inclusive metric if there is one, and otherwise the other. */
static inline int32_t measure_main_metric(const struct measure *measure)
{
    return measure->inclusive != ABSENT_METRIC ? measure->inclusive : measure->self;
}

/* Why its nodes may overlap by amounts that are not known, or NULL. */
const char *measure_why_no_total(const struct profile *profile, const struct measure *measure);

/* Two nodes' values as one: their sum or, if they cannot be summed, the greater in size. */
double measure_join(const struct measure *measure, double a, double b);

/* A value in human units. */
struct human measure_spell(const struct measure *measure, double value);

/* How the metric combines across threads and runs in this result. */
struct metric_rules rules_of_metric(const struct profile *profile, int32_t metric);

#endif
