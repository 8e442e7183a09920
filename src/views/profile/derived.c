#include "views/profile/derived.h"

#include <math.h>

#include "base/memory.h"

struct place {
    const struct pivot *pivot;
    int32_t node;
    int32_t group;
};

static void add_columns(struct derived *derived, const struct subset *subset,
                        const struct formula *formula)
{
    for (size_t i = 0; i < subset->groups.count; i++) {
        const struct run_group *group = vector_at(&subset->groups, i);
        const char *title = group->name != NULL ? arena_format(&derived->texts, "%s: %s",
                                                               group->name, formula->name)
                                                : formula->name;

        vector_append(&derived->columns, &(struct derived_column){formula, (int32_t)i, title}, 1);
    }
}

bool derived_load(struct derived *derived, const struct subset *subset,
                  const struct vector *definitions, const bool *wants_node, struct error *error)
{
    *derived = (struct derived){.formulas = VECTOR_OF(struct formula),
                                .columns = VECTOR_OF(struct derived_column)};
    if (definitions->count == 0) {
        return true;
    }
    for (size_t i = 0; i < definitions->count; i++) {
        if (!formula_parse(&derived->formulas, *(const char **)vector_at(definitions, i),
                           subset->profile, error)) {
            return false;
        }
    }

    bool *wants_metric = allocate(subset->profile->metrics.rows.count, sizeof *wants_metric);
    for (size_t i = 0; i < derived->formulas.count; i++) {
        formula_mark_metrics(vector_at(&derived->formulas, i), wants_metric);
        add_columns(derived, subset, vector_at(&derived->formulas, i));
    }

    bool ok = pivot_load(&derived->pivot, subset,
                         (struct pivot_choice){wants_node, wants_metric, NULL}, error);
    free(wants_metric);
    return ok;
}

void derived_free(struct derived *derived)
{
    formulas_free(&derived->formulas);
    vector_free(&derived->columns);
    pivot_free(&derived->pivot);
    arena_free(&derived->texts);
}

/* Only a sum that is absent is 0, and only if the group's runs measured it somewhere. */
static double read_metric(const void *context, int32_t metric)
{
    const struct place *place = context;
    const struct pivot_column *column = pivot_column(place->pivot, metric, place->group);

    if (column == NULL ||
        (!column->rules.is_summable && pivot_cell(place->pivot, place->node, column) == NULL)) {
        return NAN;
    }
    return pivot_value(place->pivot, place->node, column);
}

double derived_value(const struct derived *derived, size_t column, int32_t node)
{
    const struct derived_column *chosen = derived_column(derived, column);

    return formula_value(chosen->formula, read_metric,
                         &(struct place){&derived->pivot, node, chosen->group});
}
