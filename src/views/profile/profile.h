/* A profile's result as its views see it. They use four modules, in this order:
 *
 *     profile.h    the runs, nodes and metrics of a result
 *     subset.h     which runs, or which rank, a user asks about
 *     measure.h    one quantity, such as time, as an inclusive and a self metric
 *     hot_tree.h   the nodes with their values in that subset and measure, the costliest first
 *
 *     struct profile profile = {0};
 *     struct subset subset = {0};
 *     struct hot_tree tree = {0};
 *     bool ok = profile_load(&profile, result, error) &&
 *               subset_make(&subset, &profile, &ALL_RUNS, error) &&
 *               hot_tree_load(&tree, &subset, NULL, error);
 *
 * Each of the three may be freed while it is zero, and after a failure. Nothing here recurses.
 * Texts are as the inputs had them: escape them for their destination.
 */
#ifndef SHARDPROF_VIEWS_PROFILE_PROFILE_H
#define SHARDPROF_VIEWS_PROFILE_PROFILE_H

#include "store/result.h"
#include "tables/common_tables.h"
#include "tables/profile_tables.h"
#include "views/profile/metric_index.h"

enum {
    MOST_FORMULA_STEPS = 256
};

struct formula_step {
    char kind;
    int32_t metric;
    double number;
};

/* A metric of --derive. See formula.h. */
struct formula {
    int32_t metric;
    size_t step_count;
    struct formula_step steps[MOST_FORMULA_STEPS]; /* in postfix order */
};

/* Row N of the first three is number N, parents come first, and edges join nodes that exist. */
struct profile {
    struct result *result; /* borrowed */
    struct table runs;
    struct table nodes;
    struct table metrics;
    struct table edges;
    struct metric_entry *metric_index;
    const char *merge_by;   /* the value of `reduce --merge-by`, or NULL */
    struct vector formulas; /* struct formula: those of the last metrics */
    struct arena texts;
};

MUST_CHECK bool profile_load(struct profile *profile, struct result *result, struct error *error);
void profile_free(struct profile *profile);

/* Replaces the nodes' labels by their names for people, with human_symbol(). */
void profile_demangle(struct profile *profile);

/* Whether any run has this format, by its name in /runs. */
bool profile_has_format(const struct profile *profile, const char *format);

/* Whether the calls are all in /edges, as gprof2dot's are, and so every node is a root. */
bool profile_is_graph(const struct profile *profile);

/* Sets the error for a table that names a row which does not exist, and returns false. */
bool profile_fail_damaged(const struct profile *profile, const struct table_spec *spec,
                          struct error *error);

static inline size_t profile_node_count(const struct profile *profile)
{
    return profile->nodes.rows.count;
}

static inline const struct node_row *profile_node(const struct profile *profile, int32_t node)
{
    return vector_at(&profile->nodes.rows, (size_t)node);
}

static inline const struct metric_row *profile_metric(const struct profile *profile, int32_t metric)
{
    return vector_at(&profile->metrics.rows, (size_t)metric);
}

static inline const struct run_row *profile_run(const struct profile *profile, int32_t run)
{
    return vector_at(&profile->runs.rows, (size_t)run);
}

/* Whether `number` is a row of the table. */
static inline bool table_has_row(const struct table *table, int64_t number)
{
    return number >= 0 && (uint64_t)number < table->rows.count;
}

#endif
