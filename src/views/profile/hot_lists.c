/* The flat lists of a hot tree. */
#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/string_set.h"
#include "views/profile/hot_tree.h"

static int compare_functions(const void *left, const void *right)
{
    const struct hot_function *a = left;
    const struct hot_function *b = right;

    if (a->self != b->self) {
        return THREE_WAY(b->self, a->self);
    }
    return a->inclusive != b->inclusive ? THREE_WAY(b->inclusive, a->inclusive)
                                        : THREE_WAY(a->node, b->node);
}

static bool is_part_of_function(const struct node_row *node)
{
    static const char *const types[] = {"loop", "statement", "line", "instruction"};

    for (size_t i = 0; i < COUNT_OF(types) && node->parent != NO_NODE; i++) {
        if (strcmp(node->type, types[i]) == 0) {
            return true;
        }
    }
    return false;
}

int32_t hot_tree_function_of(const struct hot_tree *tree, int32_t node)
{
    while (is_part_of_function(profile_node(tree->profile, node))) {
        node = profile_node(tree->profile, node)->parent;
    }
    return node;
}

static void add_place(const struct hot_tree *tree, struct hot_function *function, int32_t node,
                      bool is_outermost)
{
    double subtotal = tree->nodes[node].subtotal;

    if (function->node_count++ == 0 || subtotal > tree->nodes[function->node].subtotal) {
        function->node = node;
    }
    if (is_outermost && !hot_tree_is_bare_caller(tree, node)) {
        function->inclusive = measure_join(&tree->measure, function->inclusive, subtotal);
    }
}

void hot_tree_functions(const struct hot_tree *tree, struct vector *functions)
{
    struct string_set labels = {0};
    struct vector path = VECTOR_OF(uint32_t); /* the function of each of the node's ancestors */
    uint32_t *times_on_path = allocate(profile_node_count(tree->profile), sizeof *times_on_path);

    functions->count = 0;
    for (int32_t number = hot_tree_next(tree, NO_NODE, WHOLE_TREE); number != NO_NODE;
         number = hot_tree_next(tree, number, WHOLE_TREE)) {
        const struct node_row *row = profile_node(tree->profile, number);
        const struct hot_node *node = &tree->nodes[number];
        uint32_t index = 0;

        if (node->weight == 0) {
            continue;
        }
        for (; path.count > (size_t)node->depth; path.count--) {
            times_on_path[*(uint32_t *)vector_last(&path)]--;
        }

        if (is_part_of_function(row)) {
            index = *(uint32_t *)vector_last(&path);
        } else {
            index = string_set_intern(&labels, row->label, strlen(row->label));
            vector_resize(functions, labels.count);
            add_place(tree, vector_at(functions, index), number, times_on_path[index] == 0);
        }

        struct hot_function *function = vector_at(functions, index);
        function->self = measure_join(&tree->measure, function->self, node->self.value);
        times_on_path[index]++;
        vector_append(&path, &index, 1);
    }
    vector_sort(functions, compare_functions);

    free(times_on_path);
    vector_free(&path);
    string_set_free(&labels);
}

static int compare_uneven_nodes(const void *left, const void *right)
{
    const struct uneven_node *a = left;
    const struct uneven_node *b = right;

    return a->excess != b->excess ? THREE_WAY(b->excess, a->excess) : THREE_WAY(a->node, b->node);
}

void hot_tree_uneven_nodes(const struct hot_tree *tree, double least_share, struct vector *uneven)
{
    uneven->count = 0;
    for (int32_t node = 0; table_has_row(&tree->profile->nodes, node); node++) {
        /* A summarised profile has an imbalance only for inclusive values, which a leaf's are.
         * PAPI's reads are leaves too, but running totals that have no self value. Where roots
         * overlap, a leaf's callees are under another root.
         */
        bool is_leaf = tree->nodes[node].first_child == NO_NODE && !tree->roots_overlap &&
                       (tree->measure.self == ABSENT_METRIC || tree->nodes[node].self.value != 0);
        const struct tally *tally = is_leaf ? hot_tree_tally(tree, node) : &tree->nodes[node].self;
        double excess = (tally_rank_imbalance(tally) - 1) * tally->value;

        if (hot_tree_is_summed(tree) && excess > 0 && excess >= least_share * fabs(tree->total)) {
            vector_append(uneven, &(struct uneven_node){excess, node, tally}, 1);
        }
    }
    vector_sort(uneven, compare_uneven_nodes);
}
