/* The hot call tree of a profile's summary. */
#include <math.h>

#include "base/memory.h"
#include "views/profile/sections/drawing.h"
#include "views/writers/numbers.h"

/* A self value of this share of the total stands out. */
#define HOT_SHARE 0.05

/* The columns that have something to say. */
struct columns {
    bool has_subtotal;
    bool has_self;
    bool has_share;
    bool has_mean_run;
    bool has_ranks;
    bool has_threads;
};

static struct columns choose_columns(const struct drawing *drawing)
{
    const struct hot_tree *tree = drawing->tree;
    bool is_summed = hot_tree_is_summed(tree);
    bool is_inclusive = tree->measure.inclusive != ABSENT_METRIC;
    bool has_ranks = profile_run(tree->profile, tree->subset->first_run)->ranks > 1;
    struct columns columns = {
        .has_subtotal = is_inclusive || (is_summed && !profile_is_graph(tree->profile)),
        .has_self = tree->measure.self != ABSENT_METRIC,
        .has_share = is_summed && strcmp(tree->measure.unit, "%") != 0,
        .has_mean_run = is_summed && tree->measured_run_count > 1,
    };

    for (size_t i = 0; i < drawing->branches.count; i++) {
        const struct branch *branch = vector_at(&drawing->branches, i);
        const struct tally *tally = hot_tree_tally(tree, branch->node);

        columns.has_ranks |=
            !isnan(tally_rank_imbalance(tally)) && (has_ranks || tally_rank_imbalance(tally) > 1);
        columns.has_threads |= tally_thread_imbalance(tally) > 1;
    }
    return columns;
}

static struct grid make_grid(struct columns columns)
{
    return make_number_grid((const struct number_column[]){
        {"inclusive", columns.has_subtotal},
        {"share", columns.has_share},
        {"per run", columns.has_mean_run},
        {"self", columns.has_self},
        {"imbalance", columns.has_ranks},
        {"of threads", columns.has_threads},
        {0},
    });
}

static void add_numbers(const struct hot_tree *tree, int32_t number, struct columns columns,
                        struct grid *grid)
{
    const struct hot_node *node = &tree->nodes[number];
    const struct measure *measure = &tree->measure;
    bool has_zeros = measure->is_summable && !hot_tree_is_bare_caller(tree, number);
    double subtotal = node->inclusive.run_count > 0 || has_zeros ? node->subtotal : NAN;

    if (columns.has_subtotal) {
        grid_cell(grid, measure_spell(measure, subtotal).text);
    }
    if (columns.has_share) {
        grid_cell(grid, human_percent(hot_tree_share(tree, subtotal)).text);
    }
    if (columns.has_mean_run) {
        grid_cell(grid, measure_spell(measure, subtotal / tree->measured_run_count).text);
    }
    if (columns.has_self) {
        bool is_known = node->self.run_count > 0 || has_zeros;
        grid_cell(grid, measure_spell(measure, is_known ? node->self.value : NAN).text);
        grid_tone(grid, columns.has_share && hot_tree_share(tree, node->self.value) >= HOT_SHARE
                            ? TONE_STRONG
                            : TONE_PLAIN);
    }
    if (columns.has_ranks) {
        add_imbalance(grid, tally_rank_imbalance(hot_tree_tally(tree, number)));
    }
    if (columns.has_threads) {
        add_imbalance(grid, tally_thread_imbalance(hot_tree_tally(tree, number)));
    }
}

void print_call_tree(const struct profile_page *page)
{
    struct drawing drawing = drawing_make(page);
    struct columns columns = choose_columns(&drawing);
    struct grid grid = make_grid(columns);
    char *title = format_text("Call tree of '%s'", page->tree->measure.name);

    for (size_t i = 0; i < drawing.branches.count; i++) {
        const struct branch *branch = vector_at(&drawing.branches, i);
        add_numbers(page->tree, branch->node, columns, &grid);
        drawing_add_name(&drawing, branch, &grid);
    }
    drawing_print(page, &drawing, &grid, title);
    drawing_free(&drawing);
    free(title);
}
