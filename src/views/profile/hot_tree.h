/* The call tree with the values of one measure in one subset, the costliest children first.
 *
 * A graph is shown as a tree too: each function hangs once, under its costliest caller. Memory
 * follows the nodes, whatever the number of runs and ranks. To visit all that is worth 1%:
 *
 *     struct tree_limits limits = {.depth = INT32_MAX, .least_share = 0.01};
 *     for (int32_t node = hot_tree_next(&tree, NO_NODE, limits); node != NO_NODE;
 *          node = hot_tree_next(&tree, node, limits)) {
 *         ... profile_node(&profile, node)->label, tree.nodes[node].inclusive.value ...
 *     }
 */
#ifndef SHARDPROF_VIEWS_PROFILE_HOT_TREE_H
#define SHARDPROF_VIEWS_PROFILE_HOT_TREE_H

#include "views/profile/measure.h"
#include "views/profile/subset.h"
#include "views/profile/tally.h"

struct hot_node {
    struct tally inclusive; /* zeros where the measure or the node has none */
    struct tally self;

    /* What the node stands for with its callees: its inclusive value or, where it has none, what
     * its own and its children's come to. `weight` is the greatest such size in its subtree.
     */
    double subtotal;
    double weight;

    int32_t parent; /* these three are NO_NODE where there is none */
    int32_t first_child;
    int32_t next_sibling;
    int32_t depth; /* 0 for a root */
};

struct hot_tree {
    const struct profile *profile; /* both borrowed */
    const struct subset *subset;
    struct measure measure;

    struct hot_node *nodes; /* by their number in /nodes */
    int32_t first_root;     /* the other roots are its siblings */
    double total;           /* of which shares are taken; 0 if there are no values */
    bool roots_overlap;     /* some lie within others, as in a flat profile */

    bool *has_values;  /* by metric: whether any chosen run has a value */
    bool *is_measured; /* by run: whether it is chosen and has a value of the measure */
    int32_t measured_run_count;
};

/* `metric` is a name for measure_find(), or NULL for the default among those with values. */
MUST_CHECK bool hot_tree_load(struct hot_tree *tree, const struct subset *subset,
                              const char *metric, struct error *error);

/* The same, for a measure that is known. */
MUST_CHECK bool hot_tree_load_measure(struct hot_tree *tree, const struct subset *subset,
                                      const struct measure *measure, struct error *error);

void hot_tree_free(struct hot_tree *tree);

/* Whether values are sums, so that they have a total and shares of it. */
bool hot_tree_is_summed(const struct hot_tree *tree);

/* Whether the node was not measured, and only names the caller of those below it, as the start of
 * a call path that was cut short does. Its subtotal is then no inclusive value.
 */
bool hot_tree_is_bare_caller(const struct hot_tree *tree, int32_t node);

/* `value` as a fraction of the total, or NaN. */
double hot_tree_share(const struct hot_tree *tree, double value);

/* The node's inclusive tally if the measure has one, and otherwise its own. */
const struct tally *hot_tree_tally(const struct hot_tree *tree, int32_t node);

struct tree_limits {
    int32_t depth;      /* how many levels */
    double least_share; /* of the total, for a node's weight. 0 keeps the nodes without values. */
};

#define WHOLE_TREE ((struct tree_limits){.depth = INT32_MAX})

/* Those of --depth and --min-percent. One that was not given is no limit. */
struct tree_limits tree_limits_of(const struct view_options *options);

/* The node after this one in reading order, parents first. NO_NODE comes before the first and
 * after the last.
 */
int32_t hot_tree_next(const struct hot_tree *tree, int32_t node, struct tree_limits limits);

/* All the nodes that have one label, wherever they were called from. The loops and lines of a
 * function count as its own work.
 */
struct hot_function {
    int32_t node; /* the costliest of them */
    int32_t node_count;
    double self;
    double inclusive; /* of those that are not below another, so that recursion counts once */
};

/* Fills a VECTOR_OF(struct hot_function) with those that have values, the greatest self first. */
void hot_tree_functions(const struct hot_tree *tree, struct vector *functions);

/* The node itself or, for a loop or a line, the function that it is part of. */
int32_t hot_tree_function_of(const struct hot_tree *tree, int32_t node);

/* A node whose own work is uneven among the ranks. */
struct uneven_node {
    double excess; /* of the slowest rank over the mean, times the ranks: all may wait for it */
    int32_t node;
    const struct tally *tally;
};

/* Fills a VECTOR_OF(struct uneven_node) with those whose excess is at least this share of the
 * total, the greatest first.
 */
void hot_tree_uneven_nodes(const struct hot_tree *tree, double least_share, struct vector *uneven);

#endif
