#include "views/profile/hot_tree.h"

#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "views/profile/formula.h"
#include "views/profile/pivot.h"
#include "views/profile/spanning.h"

/* Sums that differ by less than this share differ by the rounding of their terms. */
#define ROUNDING 1e-6

struct value_scan {
    struct hot_tree *tree;
    enum combine combine;
};

static void take_row(void *context, const struct statistics_row *row)
{
    const struct value_scan *scan = context;
    struct hot_tree *tree = scan->tree;
    struct hot_node *node = &tree->nodes[row->node];

    tree->has_values[row->metric] = true;
    if (row->metric == tree->measure.inclusive || row->metric == tree->measure.self) {
        tally_add(row->metric == tree->measure.self ? &node->self : &node->inclusive, row,
                  scan->combine);
        tree->measured_run_count += !tree->is_measured[row->run];
        tree->is_measured[row->run] = true;
    }
}

static bool load_values(struct hot_tree *tree, const struct subset *subset,
                        const struct measure *measure, struct error *error)
{
    const struct profile *profile = subset->profile;
    int32_t metric = measure_main_metric(measure);
    struct value_scan scan = {
        tree, metric != ABSENT_METRIC ? rules_of_metric(profile, metric).combine : COMBINE_SUM};

    *tree = (struct hot_tree){
        .profile = profile,
        .subset = subset,
        .measure = *measure,
        .nodes = allocate(profile_node_count(profile), sizeof *tree->nodes),
        .first_root = NO_NODE,
        .has_values = allocate(profile->metrics.rows.count, sizeof(bool)),
        .is_measured = allocate(profile->runs.rows.count, sizeof(bool)),
    };
    return subset_scan_measure(subset, measure, take_row, &scan, error);
}

/* The scan left the mean of the runs' ratios, which serves to order the nodes of several groups. */
static bool combine_ratios(struct hot_tree *tree, struct error *error)
{
    int32_t metric = tree->measure.self;

    if (!formula_is_ratio(tree->profile, metric) || tree->subset->groups.count > 1) {
        return true;
    }

    bool *wants_metric = allocate(tree->profile->metrics.rows.count, sizeof *wants_metric);
    struct pivot pivot = {0};

    wants_metric[metric] = true;
    bool ok = pivot_load(&pivot, tree->subset, (struct pivot_choice){.wants_metric = wants_metric},
                         error);
    for (size_t i = 0; ok && i < pivot.cells.entries.count; i++) {
        const struct pivot_cell *cell = vector_at(&pivot.cells.entries, i);
        const struct tally none = {0};

        tree->nodes[cell->node].self = isnan(cell->tally.value) ? none : cell->tally;
    }
    pivot_free(&pivot);
    free(wants_metric);
    return ok;
}

/* Children come after their parents, so a node is complete when this loop reaches it. */
static void sum_subtrees(struct hot_tree *tree)
{
    for (size_t i = profile_node_count(tree->profile); i-- > 0;) {
        struct hot_node *node = &tree->nodes[i];

        node->parent = profile_node(tree->profile, (int32_t)i)->parent;
        node->subtotal = node->inclusive.run_count > 0
                             ? node->inclusive.value
                             : measure_join(&tree->measure, node->subtotal, node->self.value);

        double *above =
            node->parent != NO_NODE ? &tree->nodes[node->parent].subtotal : &tree->total;
        *above = measure_join(&tree->measure, *above, node->subtotal);
    }
}

/* A graph's roots overlap, and its least functions have been pruned. */
static double total_of_graph(const struct hot_tree *tree)
{
    double greatest = 0;
    double self_sum = 0;

    if (strcmp(tree->measure.unit, "%") == 0) {
        return 100.0 * tree->measured_run_count;
    }
    for (size_t i = 0; i < profile_node_count(tree->profile); i++) {
        greatest = fmax(greatest, tree->nodes[i].subtotal);
        self_sum = measure_join(&tree->measure, self_sum, tree->nodes[i].self.value);
    }
    return fmax(greatest, self_sum);
}

/* A flat profile, or one of cut call paths, has roots within other roots. Self values still add up.
 */
static void discount_overlap(struct hot_tree *tree)
{
    const struct measure *measure = &tree->measure;
    double greatest = 0;
    double self_sum = 0;

    if (!measure->is_summable || measure->self == ABSENT_METRIC ||
        !metric_is_additive(profile_metric(tree->profile, measure->self))) {
        return;
    }
    for (size_t i = 0; i < profile_node_count(tree->profile); i++) {
        const struct hot_node *node = &tree->nodes[i];

        greatest = node->parent == NO_NODE ? fmax(greatest, node->inclusive.value) : greatest;
        self_sum += node->self.value;
    }

    double total = fmax(greatest, self_sum);
    tree->roots_overlap = self_sum > 0 && total < tree->total * (1 - ROUNDING);
    if (tree->roots_overlap) {
        tree->total = total;
    }
}

struct ranked_node {
    double size;
    int32_t node;
};

static int compare_ranked_nodes(const void *left, const void *right)
{
    const struct ranked_node *a = left;
    const struct ranked_node *b = right;

    return a->size != b->size ? THREE_WAY(b->size, a->size) : THREE_WAY(a->node, b->node);
}

/* `order` lists the nodes with parents first. */
static void link_children(struct hot_tree *tree, const int32_t *order)
{
    struct vector ranked = VECTOR_OF(struct ranked_node);
    size_t count = profile_node_count(tree->profile);

    for (size_t i = count; i-- > 0;) {
        struct hot_node *node = &tree->nodes[order[i]];

        node->first_child = NO_NODE;
        node->weight = fmax(node->weight, fabs(node->subtotal));
        if (node->parent != NO_NODE) {
            tree->nodes[node->parent].weight = fmax(tree->nodes[node->parent].weight, node->weight);
        }
        vector_append(&ranked, &(struct ranked_node){node->weight, order[i]}, 1);
    }

    vector_sort(&ranked, compare_ranked_nodes);
    for (size_t i = count; i-- > 0;) {
        int32_t number = ((struct ranked_node *)vector_at(&ranked, i))->node;
        struct hot_node *node = &tree->nodes[number];
        int32_t *first =
            node->parent != NO_NODE ? &tree->nodes[node->parent].first_child : &tree->first_root;

        node->next_sibling = *first;
        *first = number;
    }

    for (size_t i = 0; i < count; i++) {
        struct hot_node *node = &tree->nodes[order[i]];
        node->depth = node->parent != NO_NODE ? tree->nodes[node->parent].depth + 1 : 0;
    }
    vector_free(&ranked);
}

static void choose_parents(struct hot_tree *tree, int32_t *order)
{
    size_t count = profile_node_count(tree->profile);
    double *costs = allocate(count, sizeof *costs);
    int32_t *parents = allocate(count, sizeof *parents);

    for (size_t i = 0; i < count; i++) {
        costs[i] = tree->nodes[i].subtotal;
    }
    span_graph(tree->profile, costs, tree->total, parents, order);
    for (size_t i = 0; i < count; i++) {
        tree->nodes[i].parent = parents[i];
    }
    free(parents);
    free(costs);
}

static void arrange(struct hot_tree *tree)
{
    size_t count = profile_node_count(tree->profile);
    int32_t *order = allocate(count, sizeof *order);

    sum_subtrees(tree);
    if (profile_is_graph(tree->profile)) {
        tree->total = total_of_graph(tree);
        choose_parents(tree, order);
    } else {
        discount_overlap(tree);
        for (size_t i = 0; i < count; i++) {
            order[i] = (int32_t)i;
        }
    }
    link_children(tree, order);
    free(order);
}

bool hot_tree_load_measure(struct hot_tree *tree, const struct subset *subset,
                           const struct measure *measure, struct error *error)
{
    bool ok = load_values(tree, subset, measure, error) && combine_ratios(tree, error);

    if (ok) {
        arrange(tree);
    }
    return ok;
}

/* Which metrics have values is known only after a scan. The first guess is nearly always right. */
bool hot_tree_load(struct hot_tree *tree, const struct subset *subset, const char *metric,
                   struct error *error)
{
    struct measure guess;
    struct measure best;

    *tree = (struct hot_tree){0};
    if (!measure_find(subset->profile, metric, NULL, &guess, error) ||
        !hot_tree_load_measure(tree, subset, &guess, error) ||
        !measure_find(subset->profile, metric, tree->has_values, &best, error)) {
        return false;
    }
    if (best.inclusive == guess.inclusive && best.self == guess.self) {
        return true;
    }
    hot_tree_free(tree);
    return hot_tree_load_measure(tree, subset, &best, error);
}

void hot_tree_free(struct hot_tree *tree)
{
    free(tree->nodes);
    free(tree->has_values);
    free(tree->is_measured);
}

bool hot_tree_is_summed(const struct hot_tree *tree)
{
    return tree->measure.is_summable && tree->profile->merge_by == NULL;
}

bool hot_tree_is_bare_caller(const struct hot_tree *tree, int32_t node)
{
    return tree->roots_overlap && tree->nodes[node].inclusive.run_count == 0 &&
           tree->nodes[node].first_child != NO_NODE;
}

double hot_tree_share(const struct hot_tree *tree, double value)
{
    return tree->total != 0 ? value / tree->total : NAN;
}

const struct tally *hot_tree_tally(const struct hot_tree *tree, int32_t node)
{
    return tree->measure.inclusive != ABSENT_METRIC ? &tree->nodes[node].inclusive
                                                    : &tree->nodes[node].self;
}

struct tree_limits tree_limits_of(const struct view_options *options)
{
    return (struct tree_limits){
        .depth = options->depth != NOT_GIVEN ? (int32_t)smaller((uint64_t)options->depth, INT32_MAX)
                                             : INT32_MAX,
        .least_share = fmax(options->min_percent, 0) / 100,
    };
}

static bool is_within(const struct hot_tree *tree, int32_t node, struct tree_limits limits)
{
    if (node == NO_NODE || tree->nodes[node].depth >= limits.depth) {
        return false;
    }

    double weight = tree->nodes[node].weight;
    return limits.least_share == 0 ||
           (weight > 0 && weight >= limits.least_share * fabs(tree->total));
}

int32_t hot_tree_next(const struct hot_tree *tree, int32_t node, struct tree_limits limits)
{
    int32_t next = node != NO_NODE ? tree->nodes[node].first_child : tree->first_root;

    /* Siblings fall in weight, so the first that is out of bounds ends them. */
    while (!is_within(tree, next, limits)) {
        if (node == NO_NODE) {
            return NO_NODE;
        }
        next = tree->nodes[node].next_sibling;
        node = tree->nodes[node].parent;
    }
    return next;
}
