#include "views/profile/derived.h"

#include <math.h>

#include "base/memory.h"
#include "views/profile/formula.h"

struct operand {
    struct cell_key key;
    double combined;
    double sum;
};

struct place {
    const struct derived_scan *scan;
    int32_t node;
    bool reads_sum;
};

struct derived_scan derived_scan_make(const struct profile *profile, statistics_visitor *visit,
                                      void *context)
{
    struct derived_scan scan = {
        .profile = profile,
        .visit = visit,
        .context = context,
        .is_read = allocate(profile->metrics.rows.count, sizeof(bool)),
        .is_measured = allocate(profile->metrics.rows.count, sizeof(bool)),
        .nodes = MAP_OF(int32_t, int32_t),
        .operands = MAP_OF(struct operand, struct cell_key),
    };

    for (size_t i = 0; i < profile->formulas.count; i++) {
        formula_mark_metrics(vector_at(&profile->formulas, i), scan.is_read);
    }
    return scan;
}

static double read_operand(const void *context, int32_t metric)
{
    const struct place *place = context;
    const struct operand *operand =
        map_find(&place->scan->operands, &(struct cell_key){place->node, metric});

    if (operand == NULL) {
        return rules_of_metric(place->scan->profile, metric).is_summable ? 0 : NAN;
    }
    return place->reads_sum ? operand->sum : operand->combined;
}

/* As among the stored rows, a sum of 0 is left out. */
static void visit_formula(const struct derived_scan *scan, const struct formula *formula)
{
    const int32_t *nodes = scan->nodes.entries.items;
    bool is_ratio = formula_is_ratio(scan->profile, formula->metric);
    struct statistics_row row = {.run = scan->run,
                                 .metric = formula->metric,
                                 .min = NAN,
                                 .max = NAN,
                                 .mean = NAN,
                                 .stddev = NAN,
                                 .rank_imbalance = NAN,
                                 .thread_imbalance = NAN};

    for (size_t i = 0; i < scan->nodes.entries.count; i++) {
        row.node = nodes[i];
        row.combined = formula_value(formula, read_operand, &(struct place){scan, row.node, false});
        row.sum = formula_value(formula, read_operand, &(struct place){scan, row.node, !is_ratio});
        if (!isnan(row.combined) && (is_ratio || row.combined != 0)) {
            scan->visit(scan->context, &row);
        }
    }
}

static void finish_run(struct derived_scan *scan)
{
    const struct profile *profile = scan->profile;

    for (size_t i = 0; i < profile->formulas.count; i++) {
        if (formula_has_metrics(vector_at(&profile->formulas, i), scan->is_measured)) {
            visit_formula(scan, vector_at(&profile->formulas, i));
        }
    }
    memset(scan->is_measured, 0, profile->metrics.rows.count * sizeof *scan->is_measured);
    map_free(&scan->nodes);
    map_free(&scan->operands);
}

void derived_scan_take(void *context, const struct statistics_row *row)
{
    struct derived_scan *scan = context;

    if (row->run != scan->run) {
        finish_run(scan);
        scan->run = row->run;
    }

    scan->is_measured[row->metric] = true;
    map_enter(&scan->nodes, &row->node, NULL);
    if (scan->is_read[row->metric]) {
        struct cell_key key = {row->node, row->metric};

        *(struct operand *)map_enter(&scan->operands, &key, NULL) =
            (struct operand){key, row->combined, row->sum};
    }
    scan->visit(scan->context, row);
}

void derived_scan_finish(struct derived_scan *scan)
{
    finish_run(scan);
    free(scan->is_measured);
    free(scan->is_read);
}
