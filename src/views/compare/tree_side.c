#include "views/compare/tree_side.h"

#include <math.h>

#include "base/memory.h"
#include "views/compare/costs.h"
#include "views/writers/numbers.h"

enum variant {
    UNSCOPED,
    INCLUSIVE,
    EXCLUSIVE,
};

/* The nodes of one run that have the same path of labels. */
struct namesakes {
    struct cell_key key; /* an item, and an index of the run's metrics */
    struct spread values;
};

/* A metric of the result, in the run that is being read. */
struct run_metric {
    int32_t metric;
    double sum;
    size_t facts;
};

struct reading {
    struct tree_side *tree;
    struct changes *changes;
    const struct subset *subset;
    bool *is_cost;         /* by metric */
    int32_t *items;        /* by node */
    uint32_t *node_counts; /* by item */
    size_t next_cell;      /* the one after the latest */

    int32_t run;
    struct map namesakes;
    struct map metrics; /* struct run_metric */
};

/* The metric whose sum is the whole run's value of this one's quantity. */
static int32_t summed_metric(const struct profile *profile, int32_t metric)
{
    struct measure measure = measure_of(profile, metric);

    if (measure.inclusive != ABSENT_METRIC) {
        measure = measure_of(profile, measure.inclusive);
    }
    return measure.self != ABSENT_METRIC ? measure.self : measure.inclusive;
}

static enum variant variant_of(const struct metric_row *metric)
{
    if (strcmp(metric->scope, "inclusive") == 0) {
        return INCLUSIVE;
    }
    return strcmp(metric->scope, "exclusive") == 0 ? EXCLUSIVE : UNSCOPED;
}

static size_t describe_metric(const struct reading *reading, int32_t metric, const char *group)
{
    const struct profile *profile = reading->subset->profile;
    const struct metric_row *row = profile_metric(profile, metric);
    struct metric_rules rules = rules_of_metric(profile, metric);
    struct quantity quantity = {row->name, row->unit, (int32_t)variant_of(row), .group = group,
                                .direction =
                                    reading->is_cost[metric] ? LOWER_IS_BETTER : NO_DIRECTION};
    struct quantity_key key = changes_key(reading->changes, &quantity);
    bool is_new = false;
    struct metric_facts *facts = map_enter(&reading->tree->metrics, &key, &is_new);

    if (is_new) {
        facts->quantity = quantity;
        facts->row = row;
        facts->is_summable = rules.is_summable;
        facts->is_mean =
            profile->merge_by == NULL && result_text(profile->result, ATTRIBUTE_DIVIDE_BY) == NULL;
        facts->combine = rules.combine;
        facts->has_total = reading->is_cost[metric] && quantity.variant != UNSCOPED &&
                           measure_of(profile, metric).is_summable;
        facts->is_total = facts->has_total && summed_metric(profile, metric) == metric;
    }
    return map_index_of(&reading->tree->metrics, facts);
}

/* Returns its index among the side's metrics. */
static size_t enter_metric(const struct reading *reading, int32_t metric, const char *group)
{
    size_t summed =
        describe_metric(reading, summed_metric(reading->subset->profile, metric), group);
    size_t index = describe_metric(reading, metric, group);

    tree_side_metric(reading->tree, index)->summed = summed;
    tree_side_metric(reading->tree, summed)->summed = summed;
    return index;
}

/* Repetitions give their cells in one order, which spares nearly every search. */
static struct node_values *enter_cell(struct reading *reading, int32_t item, size_t facts)
{
    struct map *cells = &reading->tree->cells;
    struct node_values *cell = reading->next_cell < cells->entries.count
                                   ? vector_at(&cells->entries, reading->next_cell)
                                   : NULL;

    if (cell == NULL || cell->key.node != item || cell->key.metric != (int32_t)facts) {
        cell = map_enter(cells, &(struct cell_key){item, (int32_t)facts}, NULL);
    }
    reading->next_cell = map_index_of(cells, cell) + 1;
    return cell;
}

static double combine_spread(const struct spread *values, enum combine combine)
{
    const double figures[] = {[COMBINE_SUM] = values->sum,
                              [COMBINE_MIN] = values->min,
                              [COMBINE_MAX] = values->max,
                              [COMBINE_MEAN] = values->mean};

    return figures[combine];
}

static void finish_run(struct reading *reading)
{
    for (size_t i = 0; i < reading->metrics.entries.count; i++) {
        const struct run_metric *metric = vector_at(&reading->metrics.entries, i);

        tree_side_metric(reading->tree, metric->facts)->run_count++;
        spread_add(&tree_side_metric(reading->tree, metric->facts)->sums, metric->sum);
    }
    for (size_t i = 0; i < reading->namesakes.entries.count; i++) {
        const struct namesakes *nodes = vector_at(&reading->namesakes.entries, i);
        const struct run_metric *metric =
            vector_at(&reading->metrics.entries, (size_t)nodes->key.metric);
        bool is_cost = reading->is_cost[metric->metric];
        bool adds_up = is_cost || tree_side_metric(reading->tree, metric->facts)->is_summable;

        spread_add(&enter_cell(reading, nodes->key.node, metric->facts)->runs,
                   adds_up ? nodes->values.sum : nodes->values.mean);
    }
    map_free(&reading->metrics);
    map_free(&reading->namesakes);
}

static void take_row(void *context, const struct statistics_row *row)
{
    struct reading *reading = context;
    const struct profile *profile = reading->subset->profile;

    if (row->run != reading->run) {
        finish_run(reading);
        reading->run = row->run;
    }

    int32_t item = reading->items[row->node];
    struct run_metric *metric = MAP_FIND(&reading->metrics, &row->metric);

    if (metric == NULL) {
        metric = map_enter(&reading->metrics, &row->metric, NULL);
        metric->facts =
            enter_metric(reading, row->metric, subset_group_of(reading->subset, row->run)->name);
    }
    if (reading->node_counts[item] == 1) {
        spread_add(&enter_cell(reading, item, metric->facts)->runs, row->combined);
    } else {
        struct cell_key key = {item, (int32_t)map_index_of(&reading->metrics, metric)};
        struct namesakes *nodes = MAP_ENTER(&reading->namesakes, &key);

        spread_add(&nodes->values, row->combined);
    }
    if (profile_node(profile, row->node)->parent == NO_NODE ||
        variant_of(profile_metric(profile, row->metric)) != INCLUSIVE) {
        metric->sum += row->combined;
    }
}

/* These cells stay empty unless another run of the group has a value. */
static bool take_nans(void *context, const struct table *piece, struct error *error)
{
    struct reading *reading = context;
    const struct profile *profile = reading->subset->profile;
    const struct nan_row *rows = piece->rows.items;

    for (const struct nan_row *row = rows; row < rows + piece->rows.count; row++) {
        if (!table_has_row(&profile->nodes, row->node)) {
            return profile_fail_damaged(profile, piece->spec, error);
        }
        if (!subset_has_run(reading->subset, row->run)) {
            continue;
        }

        const char *group = subset_group_of(reading->subset, row->run)->name;
        for (int32_t metric = 0; table_has_row(&profile->metrics, metric); metric++) {
            const struct metric_row *named = profile_metric(profile, metric);

            if (strcmp(row->name, named->derived ? named->quantity : named->name) == 0) {
                enter_cell(reading, reading->items[row->node],
                           enter_metric(reading, metric, group));
            }
        }
    }
    return true;
}

static bool read_subset(struct tree_side *tree, const struct subset *subset,
                        struct changes *changes, struct error *error)
{
    const struct profile *profile = subset->profile;
    int32_t section = changes_section(changes, "node");
    struct reading reading = {
        .tree = tree,
        .changes = changes,
        .subset = subset,
        .is_cost = find_costs(profile),
        .items = allocate(profile_node_count(profile), sizeof *reading.items),
        .namesakes = MAP_OF(struct namesakes, struct cell_key),
        .metrics = MAP_OF(struct run_metric, int32_t),
    };

    for (int32_t node = 0; table_has_row(&profile->nodes, node); node++) {
        const struct node_row *row = profile_node(profile, node);
        int32_t parent = row->parent != NO_NODE ? reading.items[row->parent] : section;

        reading.items[node] = changes_item(changes, parent, row->label);
    }

    reading.node_counts = allocate(label_tree_count(&changes->items), sizeof *reading.node_counts);
    for (size_t node = 0; node < profile_node_count(profile); node++) {
        reading.node_counts[reading.items[node]]++;
    }

    /* A metric that is zero throughout has no rows, and still meets that of the other side. */
    for (size_t i = 0; i < subset->groups.count; i++) {
        for (int32_t metric = 0; table_has_row(&profile->metrics, metric); metric++) {
            enter_metric(&reading, metric,
                         ((const struct run_group *)vector_at(&subset->groups, i))->name);
        }
    }

    bool ok = subset_scan(subset, take_row, &reading, error);
    finish_run(&reading);
    ok = ok && result_scan(profile->result, &nans_table, NO_RANK, take_nans, &reading, error);
    free(reading.node_counts);
    free(reading.items);
    free(reading.is_cost);
    return ok;
}

struct spread tree_side_value(const struct tree_side *tree, const struct node_values *cell)
{
    const struct metric_facts *facts = tree_side_metric(tree, (size_t)cell->key.metric);
    struct spread one = {0};

    if (cell->runs.count == 0) {
        return one;
    }
    if (facts->is_mean) {
        return spread_with_zeros(cell->runs, facts->is_summable ? facts->run_count : 0);
    }
    spread_add(&one, combine_spread(&cell->runs, facts->combine));
    return one;
}

static void find_wholes(struct tree_side *tree, const struct changes *changes)
{
    for (size_t i = 0; i < tree->cells.entries.count; i++) {
        const struct node_values *cell = vector_at(&tree->cells.entries, i);
        struct metric_facts *facts = tree_side_metric(tree, (size_t)cell->key.metric);
        struct spread runs = tree_side_value(tree, cell);
        double value = runs.count > 0 ? spread_mean(&runs) : 0;

        facts->whole = fmax(facts->whole, fabs(value));
        if (facts->quantity.variant != INCLUSIVE || changes_is_outermost(changes, cell->key.node)) {
            facts->sum += value;
        }
    }
    for (size_t i = 0; i < tree->metrics.entries.count; i++) {
        struct metric_facts *facts = tree_side_metric(tree, i);

        if (facts->has_total) {
            facts->whole = fmax(facts->whole, fabs(tree_side_metric(tree, facts->summed)->sum));
        }
    }
}

struct longest_time {
    struct quantity_key key; /* only its group and unit */
    double whole;
};

/* The run is the longest of its times: a little system time is small beside the real time. */
static void relate_times(struct tree_side *tree)
{
    struct map times = MAP_OF(struct longest_time, struct quantity_key);

    /* The first pass finds the longest, and the second gives it to all. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < tree->metrics.entries.count; i++) {
            struct metric_facts *facts = tree_side_metric(tree, i);
            struct quantity_key key = {.group = facts->key.group, .unit = facts->key.unit};

            if (facts->has_total && nanoseconds_in(facts->quantity.unit) > 0) {
                struct longest_time *longest = map_enter(&times, &key, NULL);

                longest->whole = fmax(longest->whole, facts->whole);
                facts->whole = longest->whole;
            }
        }
    }
    map_free(&times);
}

bool tree_side_load(struct tree_side *tree, const struct vector *subsets, struct changes *changes,
                    struct error *error)
{
    *tree = (struct tree_side){MAP_OF(struct metric_facts, struct quantity_key),
                               MAP_OF(struct node_values, struct cell_key)};

    for (size_t i = 0; i < subsets->count; i++) {
        if (!read_subset(tree, vector_at(subsets, i), changes, error)) {
            return false;
        }
    }
    find_wholes(tree, changes);
    relate_times(tree);
    return true;
}

void tree_side_free(struct tree_side *tree)
{
    map_free(&tree->metrics);
    map_free(&tree->cells);
}
