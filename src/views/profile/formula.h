/* The formulas of --derive, such as "ipc = PAPI_TOT_INS / PAPI_TOT_CYC". Each is one more metric of
 * a profile, after the stored ones, so every view can choose it by its name.
 */
#ifndef SHARDPROF_VIEWS_PROFILE_FORMULA_H
#define SHARDPROF_VIEWS_PROFILE_FORMULA_H

#include "views/profile/profile.h"

/* `definitions` is a VECTOR_OF(const char *), and may be empty. Call it before anything else refers
 * to the profile. A mistake is a usage error.
 */
MUST_CHECK bool formulas_add(struct profile *profile, const struct vector *definitions,
                             struct error *error);

/* NULL for a stored metric. */
const struct formula *formula_of(const struct profile *profile, int32_t metric);

/* Whether the metric has a formula whose values cannot be added up, as a ratio's cannot. */
bool formula_is_ratio(const struct profile *profile, int32_t metric);

/* Sets the entry of each metric that it reads. All of those are stored. */
void formula_mark_metrics(const struct formula *formula, bool *is_read);

/* Whether all the metrics that it reads are marked. */
bool formula_has_metrics(const struct formula *formula, const bool *is_there);

typedef double metric_reader(const void *context, int32_t metric);

/* NaN if it divides by 0, or reads a NaN. */
double formula_value(const struct formula *formula, metric_reader *read, const void *context);

#endif
