/* The flat lists of a profile's summary: the costliest code, and the most uneven. */
#include <inttypes.h>
#include <math.h>

#include "base/integers.h"
#include "views/profile/sections/sections.h"
#include "views/writers/numbers.h"

#define WEAK_IMBALANCE 1.1
#define BAD_IMBALANCE 1.5
#define LEAST_EXCESS 0.005 /* of the total */

enum {
    DEFAULT_UNEVEN_NODES = 5,
    LONGEST_NAME = 90,
};

struct grid make_number_grid(const struct number_column *columns)
{
    struct grid grid = section_grid((const struct heading[]){{0}});

    for (; columns->title != NULL; columns++) {
        if (columns->is_shown) {
            grid_column(&grid, columns->title, GRID_NUMBER);
        }
    }
    grid_column(&grid, "name", GRID_NAME);
    return grid;
}

void add_imbalance(struct grid *grid, double imbalance)
{
    if (isnan(imbalance)) {
        grid_cell(grid, ABSENT_NUMBER);
        return;
    }
    grid_printf(grid, "%.2f", imbalance);
    if (imbalance >= WEAK_IMBALANCE) {
        grid_tone(grid, imbalance >= BAD_IMBALANCE ? TONE_BAD : TONE_WEAK);
    }
}

/* With the file and line, unless the label has them. */
static void add_function_name(struct grid *grid, const struct node_row *node)
{
    const char *file = basename(node->file);

    if (*file == '\0' || strchr("<[~", *file) != NULL || strstr(node->label, file) != NULL) {
        grid_cell(grid, node->label);
    } else if (node->line > 0) {
        grid_printf(grid, "%s at %s:%" PRId32, node->label, file, node->line);
    } else {
        grid_printf(grid, "%s in %s", node->label, file);
    }
}

void print_function_list(const struct profile_page *page)
{
    const struct hot_tree *tree = page->tree;
    const struct measure *measure = &tree->measure;
    bool has_self = measure->self != ABSENT_METRIC;
    bool has_both = has_self && measure->inclusive != ABSENT_METRIC;
    bool has_share = hot_tree_is_summed(tree) && strcmp(measure->unit, "%") != 0;
    struct vector functions = VECTOR_OF(struct hot_function);
    struct grid grid =
        make_number_grid((const struct number_column[]){{has_self ? "self" : "inclusive", true},
                                                        {"share", has_share},
                                                        {"inclusive", has_both},
                                                        {0}});
    size_t total = 0;

    hot_tree_functions(tree, &functions);
    grid.longest_name = LONGEST_NAME;
    for (size_t i = 0; i < functions.count; i++) {
        const struct hot_function *function = vector_at(&functions, i);
        double value = has_self ? function->self : function->inclusive;
        if (value == 0 || ++total > page->top) {
            continue;
        }

        grid_cell(&grid, measure_spell(measure, value).text);
        if (has_share) {
            grid_cell(&grid, human_percent(hot_tree_share(tree, value)).text);
        }
        if (has_both) {
            grid_cell(&grid, measure_spell(measure, function->inclusive).text);
        }
        add_function_name(&grid, profile_node(tree->profile, function->node));
    }
    section_finish(&page->screen, &grid, "Costliest code, from all callers", total);
    vector_free(&functions);
}

static void add_slowest(struct grid *grid, const struct hot_tree *tree, const struct tally *tally)
{
    const struct run_row *run = profile_run(tree->profile, tally->max_run);
    struct human of_run = {""};
    struct human of_thread = {""};

    if (tree->subset->run_count > 1) {
        snprintf(of_run.text, sizeof of_run.text, "run %" PRId32 ", ", run->run);
    }
    if (run->threads > run->ranks) {
        snprintf(of_thread.text, sizeof of_thread.text, ", thread %" PRId32, tally->max_thread);
    }

    /* A summary does not name its ranks, and in an older result it counts as one rank. */
    if (run->ranks > 1 && !run->summarised) {
        grid_printf(grid, "%srank %" PRId32 "%s", of_run.text, tally->max_rank, of_thread.text);
    } else {
        grid_cell(grid, ABSENT_NUMBER);
    }
}

void print_imbalance_list(const struct profile_page *page)
{
    const struct hot_tree *tree = page->tree;
    size_t top = page->options->top != NOT_GIVEN ? page->top : DEFAULT_UNEVEN_NODES;
    struct vector uneven = VECTOR_OF(struct uneven_node);
    struct grid grid = section_grid((const struct heading[]){
        {"excess", GRID_NUMBER},
        {"max/mean", GRID_NUMBER},
        {"slowest", GRID_TEXT},
        {"name", GRID_NAME},
        {"under", GRID_NAME},
        {0},
    });

    hot_tree_uneven_nodes(tree, LEAST_EXCESS, &uneven);
    for (size_t i = 0; i < smaller(uneven.count, top); i++) {
        const struct uneven_node *entry = vector_at(&uneven, i);
        int32_t parent = tree->nodes[entry->node].parent;

        grid_cell(&grid, human_percent(hot_tree_share(tree, entry->excess)).text);
        add_imbalance(&grid, tally_rank_imbalance(entry->tally));
        add_slowest(&grid, tree, entry->tally);
        grid_cell(&grid, profile_node(tree->profile, entry->node)->label);
        grid_cell(&grid,
                  parent != NO_NODE
                      ? profile_node(tree->profile, hot_tree_function_of(tree, parent))->label
                      : "");
    }
    section_finish(&page->screen, &grid, "Imbalance among ranks, of self values", uneven.count);
    vector_free(&uneven);
}
