#include "views/profile/pivot.h"

#include "base/integers.h"

/* How a struct pivot_cell begins. */
struct cell_place {
    int32_t node;
    struct column_key key;
};

struct pivot_scan {
    struct pivot *pivot;
    struct pivot_choice choice;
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
    const struct pivot_scan *scan = context;

    if (!scan->choice.wants_metric[row->metric]) {
        return;
    }

    const struct pivot_column *column = count_run(scan->pivot, row);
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

bool pivot_load(struct pivot *pivot, const struct subset *subset, struct pivot_choice choice,
                struct error *error)
{
    *pivot = (struct pivot){subset, MAP_OF(struct pivot_column, struct column_key),
                            MAP_OF(struct pivot_cell, struct cell_place)};

    struct pivot_scan scan = {pivot, choice};
    bool ok = choice.measure != NULL
                  ? subset_scan_measure(subset, choice.measure, take_row, &scan, error)
                  : subset_scan(subset, take_row, &scan, error);

    map_sort(&pivot->columns, compare_columns);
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

    return cell != NULL ? cell->tally.value / pivot_divisor(pivot, column) : 0;
}
