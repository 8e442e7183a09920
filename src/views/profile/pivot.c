#include "views/profile/pivot.h"

#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "views/profile/formula.h"

/* How a struct pivot_cell begins. */
struct cell_place {
    int32_t node;
    struct column_key key;
};

struct pivot_scan {
    struct pivot *pivot;
    struct pivot_choice choice;
    struct map ratio_runs; /* struct metric_run: where a derived ratio has values */
};

struct metric_run {
    int32_t metric;
    int32_t run;
};

struct operand_place {
    const struct pivot *operands;
    const struct pivot_cell *cell;
};

static const struct pivot_column *count_run(struct pivot *pivot, const struct statistics_row *row)
{
    struct column_key key = {row->metric, pivot->subset->group_of_run[row->run]};
    bool is_new = false;
    struct pivot_column *column = map_enter(&pivot->columns, &key, &is_new);

    if (is_new) {
        column->rules = rules_of_metric(pivot->subset->profile, row->metric);
    }
    column->run_count += is_new || column->latest_run != row->run;
    column->latest_run = row->run;
    return column;
}

static void take_row(void *context, const struct statistics_row *row)
{
    struct pivot_scan *scan = context;

    if (!scan->choice.wants_metric[row->metric]) {
        return;
    }

    const struct pivot_column *column = count_run(scan->pivot, row);
    if (formula_is_ratio(scan->pivot->subset->profile, row->metric)) {
        map_enter(&scan->ratio_runs, &(struct metric_run){row->metric, row->run}, NULL);
    }
    if (scan->choice.wants_node == NULL || scan->choice.wants_node[row->node]) {
        struct pivot_cell *cell =
            map_enter(&scan->pivot->cells, &(struct cell_place){row->node, column->key}, NULL);

        tally_add(&cell->tally, row, column->rules.combine);
        spread_add(&cell->over_runs, row->combined);
        cell->min = row->min;
        cell->mean = row->mean;
        cell->stddev = row->stddev;
    }
}

static int compare_columns(const void *left, const void *right)
{
    const struct column_key *a = left;
    const struct column_key *b = right;

    return a->metric != b->metric ? THREE_WAY(a->metric, b->metric) : THREE_WAY(a->group, b->group);
}

static bool fill(struct pivot_scan *scan, const struct subset *subset, struct error *error)
{
    const struct measure *measure = scan->choice.measure;

    *scan->pivot = (struct pivot){subset, MAP_OF(struct pivot_column, struct column_key),
                                  MAP_OF(struct pivot_cell, struct cell_place)};

    bool ok = measure != NULL ? subset_scan_measure(subset, measure, take_row, scan, error)
                              : subset_scan(subset, take_row, scan, error);
    map_sort(&scan->pivot->columns, compare_columns);
    return ok;
}

static double read_operand(const void *context, int32_t metric)
{
    const struct operand_place *place = context;

    return pivot_value(place->operands, place->cell->node,
                       pivot_column(place->operands, metric, place->cell->key.group));
}

/* A ratio over several runs is one of their sums, and not the mean of their ratios. A run that
 * lacks one of its metrics must add to none of the sums.
 */
static bool combine_ratio(const struct pivot_scan *scan, const struct formula *formula,
                          struct error *error)
{
    struct subset measured = *scan->pivot->subset;
    const struct profile *profile = measured.profile;
    bool *is_read = allocate(profile->metrics.rows.count, sizeof *is_read);
    struct pivot operands = {0};
    struct pivot_scan operand_scan = {&operands,
                                      .choice = {scan->choice.wants_node, is_read, NULL}};

    formula_mark_metrics(formula, is_read);
    measured.group_of_run = allocate(profile->runs.rows.count, sizeof *measured.group_of_run);
    for (int32_t run = 0; table_has_row(&profile->runs, run); run++) {
        measured.group_of_run[run] = scan->pivot->subset->group_of_run[run];
        if (map_find(&scan->ratio_runs, &(struct metric_run){formula->metric, run}) == NULL) {
            subset_drop_run(&measured, (size_t)run);
        }
    }

    bool ok = fill(&operand_scan, &measured, error);
    for (size_t i = 0; ok && i < scan->pivot->cells.entries.count; i++) {
        struct pivot_cell *cell = vector_at(&scan->pivot->cells.entries, i);

        if (cell->key.metric == formula->metric) {
            cell->tally.value =
                formula_value(formula, read_operand, &(struct operand_place){&operands, cell});
        }
    }
    pivot_free(&operands);
    free(measured.group_of_run);
    free(is_read);
    return ok;
}

bool pivot_load(struct pivot *pivot, const struct subset *subset, struct pivot_choice choice,
                struct error *error)
{
    const struct profile *profile = subset->profile;
    struct pivot_scan scan = {pivot, choice, MAP_OF(struct metric_run, struct metric_run)};
    bool ok = fill(&scan, subset, error);

    for (size_t i = 0; ok && subset->run_count > 1 && i < profile->formulas.count; i++) {
        const struct formula *formula = vector_at(&profile->formulas, i);

        if (choice.wants_metric[formula->metric] && formula_is_ratio(profile, formula->metric)) {
            ok = combine_ratio(&scan, formula, error);
        }
    }
    map_free(&scan.ratio_runs);
    return ok;
}

void pivot_free(struct pivot *pivot)
{
    map_free(&pivot->columns);
    map_free(&pivot->cells);
}

const struct pivot_column *pivot_column(const struct pivot *pivot, int32_t metric, int32_t group)
{
    return map_find(&pivot->columns, &(struct column_key){metric, group});
}

const struct pivot_cell *pivot_cell(const struct pivot *pivot, int32_t node,
                                    const struct pivot_column *column)
{
    return column != NULL ? map_find(&pivot->cells, &(struct cell_place){node, column->key}) : NULL;
}

double pivot_divisor(const struct pivot *pivot, const struct pivot_column *column)
{
    bool is_mean = pivot->subset->group_key != NULL && column->rules.combine == COMBINE_SUM;

    return is_mean ? column->run_count : 1;
}

double pivot_value(const struct pivot *pivot, int32_t node, const struct pivot_column *column)
{
    const struct pivot_cell *cell = pivot_cell(pivot, node, column);

    if (cell == NULL) {
        return column != NULL && formula_is_ratio(pivot->subset->profile, column->key.metric) ? NAN
                                                                                              : 0;
    }
    return cell->tally.value / pivot_divisor(pivot, column);
}
