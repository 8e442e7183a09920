/* The formulas of --derive: "ipc = PAPI_TOT_INS / PAPI_TOT_CYC". */
#ifndef SHARDPROF_VIEWS_PROFILE_FORMULA_H
#define SHARDPROF_VIEWS_PROFILE_FORMULA_H

#include "views/profile/profile.h"

struct formula {
    char *name;
    struct vector steps; /* in postfix order */
};

/* Appends to `formulas`, a VECTOR_OF(struct formula) whose names it may use beside the metrics'. A
 * mistake is a usage error.
 */
MUST_CHECK bool formula_parse(struct vector *formulas, const char *text,
                              const struct profile *profile, struct error *error);
void formulas_free(struct vector *formulas);

/* Sets the entry of each metric that it reads. */
void formula_mark_metrics(const struct formula *formula, bool *is_read);

typedef double metric_reader(const void *context, int32_t metric);

/* NaN if it divides by 0, or reads a NaN. */
double formula_value(const struct formula *formula, metric_reader *read, const void *context);

#endif
