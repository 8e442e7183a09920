#include "views/compare/trees.h"

#include <math.h>

#include "base/memory.h"
#include "views/profile/measure.h"
#include "views/profile/tally.h"
#include "views/writers/numbers.h"

struct node_value {
    struct cell_key key;
    struct tally tally;
};

/* One metric of one side, over its chosen runs. */
struct metric_facts {
    struct quantity quantity;
    struct metric_rules rules;
    int32_t run_count; /* of those that have a value of it */
    int32_t last_run;
    double sum; /* over the nodes, or over the roots if it is inclusive */
    double greatest;
    double whole; /* of which a node's share is taken */
    bool has_total;
    bool is_shared;
};

struct tree {
    const struct profile *profile;
    struct metric_facts *metrics;
    int32_t *items; /* by node */
    struct map cells;
    bool averages_runs;
};

enum variant {
    UNSCOPED,
    INCLUSIVE,
    EXCLUSIVE,
};

/* What adds up along a call tree is a cost. So is any time or size, but not any other number. */
static struct quantity quantity_of(const struct metric_row *metric)
{
    enum variant variant = strcmp(metric->scope, "inclusive") == 0   ? INCLUSIVE
                           : strcmp(metric->scope, "exclusive") == 0 ? EXCLUSIVE
                                                                     : UNSCOPED;
    bool is_cost = variant != UNSCOPED || nanoseconds_in(metric->unit) > 0 ||
                   strcmp(metric->unit, "bytes") == 0;

    return (struct quantity){metric->name, metric->unit, (int32_t)variant,
                             .direction = is_cost ? LOWER_IS_BETTER : NO_DIRECTION};
}

static uint32_t intern(struct string_set *texts, const char *text)
{
    return string_set_intern(texts, text, strlen(text));
}

static int32_t metric_count(const struct tree *tree)
{
    return (int32_t)tree->profile->metrics.rows.count;
}

static void take_row(void *context, const struct statistics_row *row)
{
    struct tree *tree = context;
    struct metric_facts *facts = &tree->metrics[row->metric];
    struct node_value *cell =
        map_enter(&tree->cells, &(struct cell_key){row->node, row->metric}, NULL);

    tally_add(&cell->tally, row, facts->rules.combine);
    facts->run_count += facts->run_count == 0 || facts->last_run != row->run;
    facts->last_run = row->run;
}

/* Three repetitions must be comparable with five, so what would be summed over runs is averaged. */
static double value_of(const struct tree *tree, const struct node_value *cell)
{
    const struct metric_facts *facts = &tree->metrics[cell->key.metric];
    bool is_averaged = tree->averages_runs && facts->rules.combine == COMBINE_SUM;

    return cell->tally.value / (is_averaged ? facts->run_count : 1);
}

/* The metric whose sum is the whole run's value of this one's quantity. */
static int32_t summed_metric(const struct tree *tree, int32_t metric)
{
    struct measure measure = measure_of(tree->profile, metric);

    if (measure.inclusive != ABSENT_METRIC) {
        measure = measure_of(tree->profile, measure.inclusive);
    }
    return measure.self != ABSENT_METRIC ? measure.self : measure.inclusive;
}

static void find_wholes(struct tree *tree)
{
    for (size_t i = 0; i < tree->cells.entries.count; i++) {
        const struct node_value *cell = vector_at(&tree->cells.entries, i);
        struct metric_facts *facts = &tree->metrics[cell->key.metric];
        double value = value_of(tree, cell);

        facts->greatest = fmax(facts->greatest, fabs(value));
        if (facts->quantity.variant != INCLUSIVE ||
            profile_node(tree->profile, cell->key.node)->parent == NO_NODE) {
            facts->sum += value;
        }
    }
    for (int32_t metric = 0; metric < metric_count(tree); metric++) {
        struct metric_facts *facts = &tree->metrics[metric];
        double sum = facts->has_total ? tree->metrics[summed_metric(tree, metric)].sum : 0;

        facts->whole = fmax(fabs(sum), facts->greatest);
    }
}

/* The run is the longest of its times: a little system time is small beside the real time. */
static void relate_times(struct tree *tree)
{
    struct string_set units = {0};
    uint32_t *unit_of = allocate((size_t)metric_count(tree), sizeof *unit_of);
    double *longest = allocate((size_t)metric_count(tree), sizeof *longest); /* by unit */

    for (int32_t metric = 0; metric < metric_count(tree); metric++) {
        const struct metric_facts *facts = &tree->metrics[metric];

        unit_of[metric] = intern(&units, facts->quantity.unit);
        if (facts->has_total) {
            longest[unit_of[metric]] = fmax(longest[unit_of[metric]], facts->whole);
        }
    }
    for (int32_t metric = 0; metric < metric_count(tree); metric++) {
        struct metric_facts *facts = &tree->metrics[metric];

        if (facts->has_total && nanoseconds_in(facts->quantity.unit) > 0) {
            facts->whole = longest[unit_of[metric]];
        }
    }
    free(longest);
    free(unit_of);
    string_set_free(&units);
}

static bool tree_load(struct tree *tree, const struct subset *subset, struct changes *changes,
                      struct error *error)
{
    const struct profile *profile = subset->profile;
    int32_t section = changes_section(changes, "node");

    *tree = (struct tree){
        .profile = profile,
        .metrics = allocate(profile->metrics.rows.count, sizeof *tree->metrics),
        .items = allocate(profile_node_count(profile), sizeof *tree->items),
        .cells = MAP_OF(struct node_value, struct cell_key),
        .averages_runs = result_text(profile->result, ATTRIBUTE_DIVIDE_BY) == NULL,
    };
    for (int32_t metric = 0; metric < metric_count(tree); metric++) {
        struct metric_facts *facts = &tree->metrics[metric];

        facts->quantity = quantity_of(profile_metric(profile, metric));
        facts->rules = rules_of_metric(profile, metric);
        facts->has_total =
            measure_of(profile, metric).is_summable && facts->quantity.variant != UNSCOPED;
    }
    for (int32_t node = 0; table_has_row(&profile->nodes, node); node++) {
        const struct node_row *row = profile_node(profile, node);
        int32_t parent = row->parent != NO_NODE ? tree->items[row->parent] : section;
        tree->items[node] = changes_item(changes, parent, row->label);
    }

    if (!subset_scan(subset, take_row, tree, error)) {
        return false;
    }
    find_wholes(tree);
    relate_times(tree);
    return true;
}

static void tree_free(struct tree *tree)
{
    free(tree->metrics);
    free(tree->items);
    map_free(&tree->cells);
}

static struct change_key key_of(struct string_set *texts, const struct quantity *quantity)
{
    struct change_key key = {.metric = intern(texts, quantity->metric),
                             .variant = quantity->variant};

    key.unit = intern(texts, quantity->unit);
    return key;
}

static void match_metrics(struct comparison *comparison, struct tree *tree,
                          const struct tree *other, metric_filter filter)
{
    const struct quantity *example = NULL;
    int64_t unmatched = 0;
    struct map of_other = MAP_OF(struct change_key, struct change_key);
    struct string_set texts = {0};

    for (int32_t metric = 0; metric < metric_count(other); metric++) {
        struct change_key key = key_of(&texts, &other->metrics[metric].quantity);
        map_enter(&of_other, &key, NULL);
    }
    for (int32_t metric = 0; metric < metric_count(tree); metric++) {
        struct metric_facts *facts = &tree->metrics[metric];

        if (filter != NULL && !filter(profile_metric(tree->profile, metric))) {
            continue;
        }

        struct change_key key = key_of(&texts, &facts->quantity);
        facts->is_shared = map_find(&of_other, &key) != NULL;
        if (!facts->is_shared && facts->run_count > 0 && unmatched++ == 0) {
            example = &facts->quantity;
        }
    }
    string_set_free(&texts);
    map_free(&of_other);

    if (example != NULL) {
        comparison_warn(comparison,
                        "%s has %s metric%s that the other lacks by that name and unit, such as "
                        "'%s'; only those of both are compared",
                        result_path(tree->profile->result), human_count(unmatched).text,
                        plural(unmatched), example->metric);
    }
}

/* Percentages of a run add up to the same in every run, so they have no total. */
static void add_totals(struct changes *changes, const struct tree *tree, enum side side,
                       metric_filter filter)
{
    int32_t item = changes_item(changes, changes_section(changes, "run"), "total");

    for (int32_t metric = 0; metric < metric_count(tree); metric++) {
        const struct metric_facts *facts = &tree->metrics[metric];
        const struct metric_row *row = profile_metric(tree->profile, metric);
        const struct quantity total = {row->quantity, row->unit, .is_headline = filter == NULL};

        if (facts->is_shared && facts->has_total && facts->run_count > 0 &&
            strcmp(row->unit, "%") != 0 && summed_metric(tree, metric) == metric) {
            change_add(changes_enter(changes, item, &total), side, facts->sum,
                       facts->sum / facts->whole);
        }
    }
}

static void add_nodes(struct changes *changes, const struct tree *tree, enum side side,
                      bool *has_item)
{
    for (size_t i = 0; i < tree->cells.entries.count; i++) {
        const struct node_value *cell = vector_at(&tree->cells.entries, i);
        const struct metric_facts *facts = &tree->metrics[cell->key.metric];
        int32_t item = tree->items[cell->key.node];
        double value = value_of(tree, cell);

        has_item[item] = true;
        if (facts->is_shared) {
            change_add(changes_enter(changes, item, &facts->quantity), side, value,
                       value / facts->whole);
        }
    }
}

/* A result leaves zeros out: a node that has any value has 0 for the other metrics. */
static void add_zeros(struct changes *changes, enum side side, const bool *has_item)
{
    for (size_t i = 0; i < changes->entries.entries.count; i++) {
        struct change *change = vector_at(&changes->entries.entries, i);

        if (has_item[change->key.item]) {
            change_add(change, side, 0, 0);
        }
    }
}

static void add_trees(struct changes *changes, const struct tree *trees, metric_filter filter)
{
    bool *has_item[SIDE_COUNT];

    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        add_totals(changes, &trees[side], side, filter);
        has_item[side] = allocate(changes_item_count(changes), sizeof(bool));
        add_nodes(changes, &trees[side], side, has_item[side]);
    }
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        add_zeros(changes, side, has_item[side]);
        free(has_item[side]);
    }
}

static void warn_of_sizes(struct comparison *comparison, const struct subset *subsets)
{
    const struct run_row *before =
        profile_run(subsets[SIDE_OLD].profile, subsets[SIDE_OLD].first_run);
    const struct run_row *after =
        profile_run(subsets[SIDE_NEW].profile, subsets[SIDE_NEW].first_run);

    if (before->threads != after->threads) {
        comparison_warn(comparison,
                        "the runs differ in size, with %s and %s threads, and their values are "
                        "combined over those",
                        human_count(before->threads).text, human_count(after->threads).text);
    }
}

bool compare_trees(struct comparison *comparison, const struct subset *subsets,
                   metric_filter filter, struct error *error)
{
    struct changes *changes = &comparison->changes;
    struct tree trees[SIDE_COUNT] = {0};

    /* Sections are listed in the order in which they are made. */
    changes_section(changes, "run");

    bool ok = tree_load(&trees[SIDE_OLD], &subsets[SIDE_OLD], changes, error) &&
              tree_load(&trees[SIDE_NEW], &subsets[SIDE_NEW], changes, error);
    if (ok) {
        match_metrics(comparison, &trees[SIDE_OLD], &trees[SIDE_NEW], filter);
        match_metrics(comparison, &trees[SIDE_NEW], &trees[SIDE_OLD], filter);
        add_trees(changes, trees, filter);
    }
    if (ok && filter == NULL) {
        warn_of_sizes(comparison, subsets);
    }
    tree_free(&trees[SIDE_OLD]);
    tree_free(&trees[SIDE_NEW]);
    return ok;
}
