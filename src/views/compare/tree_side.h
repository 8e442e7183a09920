/* The call trees of one side of a comparison: each node's values over the runs of all its results,
 * apart for each group.
 */
#ifndef SHARDPROF_VIEWS_COMPARE_TREE_SIDE_H
#define SHARDPROF_VIEWS_COMPARE_TREE_SIDE_H

#include "views/compare/changes.h"
#include "views/profile/subset.h"

/* One metric in one group. */
struct metric_facts {
    struct quantity_key key;
    struct quantity quantity;
    const struct metric_row *row;
    bool is_summable;     /* a run without a value has 0 */
    bool is_mean;         /* the runs are repetitions, and the side stands for their mean */
    enum combine combine; /* otherwise, how they make one value */
    bool has_total;
    bool is_total; /* its sum is the whole run's value of its quantity */
    size_t summed; /* the index of the metric of which that is so */

    uint64_t run_count; /* of those that have a value of it */
    double sum;         /* over the nodes, or over the roots if it is inclusive */
    struct spread sums; /* the same for each run */
    double whole;       /* of which a node's share is taken */
    bool is_shared;     /* for the caller to set */
};

struct node_values {
    struct cell_key key; /* an item of `changes`, and an index of `metrics` */
    struct spread runs;  /* none if the input had only NaN */
};

struct tree_side {
    struct map metrics; /* struct metric_facts */
    struct map cells;   /* struct node_values */
};

/* `subsets` is a VECTOR_OF(struct subset). Free the side after a failure too. */
MUST_CHECK bool tree_side_load(struct tree_side *tree, const struct vector *subsets,
                               struct changes *changes, struct error *error);
void tree_side_free(struct tree_side *tree);

static inline struct metric_facts *tree_side_metric(const struct tree_side *tree, size_t index)
{
    return vector_at(&tree->metrics.entries, index);
}

/* What the side stands for at a node, and the runs behind it: one, unless it is their mean. */
struct spread tree_side_value(const struct tree_side *tree, const struct node_values *cell);

#endif
