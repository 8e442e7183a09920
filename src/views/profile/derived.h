/* The columns of --derive: one for each formula and group. A formula is evaluated after its metrics
 * are combined over threads, ranks and runs, so a ratio is one of sums and not a mean of ratios.
 */
#ifndef SHARDPROF_VIEWS_PROFILE_DERIVED_H
#define SHARDPROF_VIEWS_PROFILE_DERIVED_H

#include "views/profile/formula.h"
#include "views/profile/pivot.h"

struct derived_column {
    const struct formula *formula;
    int32_t group;
    const char *title; /* "ipc", or "ranks=8: ipc" */
};

struct derived {
    struct vector formulas; /* struct formula */
    struct vector columns;  /* struct derived_column */
    struct pivot pivot;
    struct arena texts;
};

/* `definitions` is a VECTOR_OF(const char *), and may be empty. `wants_node` is by number. Free it
 * while it is zero, or whatever this returns.
 */
MUST_CHECK bool derived_load(struct derived *derived, const struct subset *subset,
                             const struct vector *definitions, const bool *wants_node,
                             struct error *error);
void derived_free(struct derived *derived);

static inline const struct derived_column *derived_column(const struct derived *derived,
                                                          size_t index)
{
    return vector_at(&derived->columns, index);
}

/* NaN where it has none. */
double derived_value(const struct derived *derived, size_t column, int32_t node);

#endif
