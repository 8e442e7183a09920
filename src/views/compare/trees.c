#include "views/compare/trees.h"

#include <math.h>

#include "base/memory.h"
#include "views/compare/tree_side.h"
#include "views/writers/numbers.h"

static void match_metrics(struct comparison *comparison, const struct tree_side *trees,
                          enum side side, metric_filter filter)
{
    const struct tree_side *other = &trees[SIDE_NEW - side];
    struct map unmatched = MAP_OF(struct quantity_key, struct quantity_key);
    const char *example = NULL;

    for (size_t i = 0; i < trees[side].metrics.entries.count; i++) {
        struct metric_facts *facts = tree_side_metric(&trees[side], i);
        struct quantity_key in_any_group = facts->key;

        if (filter != NULL && !filter(facts->row)) {
            continue;
        }
        in_any_group.group = 0;
        facts->is_shared = map_find(&other->metrics, &facts->key) != NULL;
        if (!facts->is_shared && facts->run_count > 0) {
            map_enter(&unmatched, &in_any_group, NULL);
            example = example != NULL ? example : facts->quantity.metric;
        }
    }

    int64_t count = (int64_t)unmatched.entries.count;
    if (example != NULL) {
        comparison_warn(comparison,
                        "%s has %s metric%s that the other lacks by that name and unit, such as "
                        "'%s'; only those of both are compared",
                        comparison->paths[side], human_count(count).text, plural(count), example);
    }
    map_free(&unmatched);
}

/* Percentages of a run add up to the same in every run, so they have no total. */
static void add_totals(struct changes *changes, const struct tree_side *tree, enum side side,
                       metric_filter filter)
{
    int32_t item = changes_item(changes, changes_section(changes, "run"), "total");

    for (size_t i = 0; i < tree->metrics.entries.count; i++) {
        const struct metric_facts *facts = tree_side_metric(tree, i);
        const struct quantity total = {facts->row->quantity, facts->row->unit,
                                       .group = facts->quantity.group,
                                       .is_headline = filter == NULL};

        if (!facts->is_shared || !facts->is_total || facts->run_count == 0 ||
            strcmp(total.unit, "%") == 0) {
            continue;
        }

        struct change *change = changes_enter(changes, item, &total);
        change_add(change, side, facts->sum, facts->sum / facts->whole);
        if (facts->is_mean) {
            change->runs[side] = facts->sums;
        }
    }
}

/* An item that has values in a group. */
struct visit {
    int32_t item;
    uint32_t group;
};

static void add_nodes(struct changes *changes, const struct tree_side *tree, enum side side,
                      struct map *visits)
{
    for (size_t i = 0; i < tree->cells.entries.count; i++) {
        const struct node_values *cell = vector_at(&tree->cells.entries, i);
        const struct metric_facts *facts = tree_side_metric(tree, (size_t)cell->key.metric);
        struct spread runs = tree_side_value(tree, cell);
        double value = runs.count > 0 ? spread_mean(&runs) : NAN;

        map_enter(visits, &(struct visit){cell->key.node, facts->key.group}, NULL);
        if (facts->is_shared) {
            struct change *change = changes_enter_key(
                changes, (struct change_key){cell->key.node, facts->key}, &facts->quantity);

            change_add(change, side, value, value / facts->whole);
            change->runs[side] = runs;
        }
    }
}

/* A result leaves the zeros of sums out: a node that has any value has 0 for the other sums. */
static void add_zeros(struct changes *changes, const struct tree_side *tree, enum side side,
                      const struct map *visits)
{
    for (size_t i = 0; i < changes->entries.entries.count; i++) {
        struct change *change = vector_at(&changes->entries.entries, i);

        if (!isnan(change->values[side]) || change->is_nan[side]) {
            continue;
        }

        const struct metric_facts *facts = map_find(&tree->metrics, &change->key.quantity);
        struct visit visit = {change->key.item, change->key.quantity.group};

        if (facts != NULL && facts->is_summable && map_find(visits, &visit) != NULL) {
            change_add(change, side, 0, 0);
            change->runs[side].count = facts->is_mean ? facts->run_count : 1;
        }
    }
}

static void add_trees(struct changes *changes, const struct tree_side *trees, metric_filter filter)
{
    struct map visits[SIDE_COUNT];

    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        visits[side] = MAP_OF(struct visit, struct visit);
        add_totals(changes, &trees[side], side, filter);
        add_nodes(changes, &trees[side], side, &visits[side]);
    }
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        add_zeros(changes, &trees[side], side, &visits[side]);
        map_free(&visits[side]);
    }
}

struct group_size {
    uint32_t group;
    int32_t threads;
};

/* Returns a number of threads that differs from `*first`, that of another run in its group, or 0.
 */
static int32_t find_other_size(const struct subset *subset, struct changes *changes,
                               struct map *sizes, int32_t *first)
{
    for (int32_t run = 0; table_has_row(&subset->profile->runs, run); run++) {
        if (!subset_has_run(subset, run)) {
            continue;
        }

        int32_t threads = profile_run(subset->profile, run)->threads;
        uint32_t group = changes_group(changes, subset_group_of(subset, run)->name);
        bool is_new = false;
        struct group_size *size = map_enter(sizes, &group, &is_new);

        if (is_new) {
            size->threads = threads;
        } else if (size->threads != threads) {
            *first = size->threads;
            return threads;
        }
    }
    return 0;
}

static void warn_of_sizes(struct comparison *comparison, const struct vector *subsets)
{
    struct map sizes = MAP_OF(struct group_size, uint32_t);
    int32_t first = 0;
    int32_t other = 0;

    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        for (size_t i = 0; other == 0 && i < subsets[side].count; i++) {
            other =
                find_other_size(vector_at(&subsets[side], i), &comparison->changes, &sizes, &first);
        }
    }
    if (other != 0) {
        comparison_warn(comparison,
                        "the runs differ in size, with %s and %s threads, and their values are "
                        "combined over those; --group-by compares like with like",
                        human_count(first).text, human_count(other).text);
    }
    map_free(&sizes);
}

bool compare_trees(struct comparison *comparison, const struct vector *subsets,
                   metric_filter filter, struct error *error)
{
    struct changes *changes = &comparison->changes;
    struct tree_side trees[SIDE_COUNT] = {0};

    /* Sections are listed in the order in which they are made. */
    changes_section(changes, "run");

    bool ok = tree_side_load(&trees[SIDE_OLD], &subsets[SIDE_OLD], changes, error) &&
              tree_side_load(&trees[SIDE_NEW], &subsets[SIDE_NEW], changes, error);
    if (ok) {
        match_metrics(comparison, trees, SIDE_OLD, filter);
        match_metrics(comparison, trees, SIDE_NEW, filter);
        add_trees(changes, trees, filter);
    }
    if (ok && filter == NULL) {
        warn_of_sizes(comparison, subsets);
    }
    tree_side_free(&trees[SIDE_OLD]);
    tree_side_free(&trees[SIDE_NEW]);
    return ok;
}
