#include "views/profile/sections/drawing.h"

#include <float.h>
#include <inttypes.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "views/writers/numbers.h"

/* Leaves out only the nodes that have no value. */
#define ANY_SHARE DBL_MIN

enum {
    SMALL_TREE = 25,     /* nodes with values: all are shown */
    SCREENFUL = 50,      /* rows that the default limits aim at */
    MOST_LEVELS = 100,   /* by default */
    DEEPEST_INDENT = 16, /* levels, past which a tree is drawn narrower */
    LONGEST_BRANCH = 110,
};

static size_t count_rows(const struct hot_tree *tree, struct tree_limits limits)
{
    size_t count = 0;

    for (int32_t node = hot_tree_next(tree, NO_NODE, limits); node != NO_NODE;
         node = hot_tree_next(tree, node, limits)) {
        count++;
    }
    return count;
}

static struct tree_limits choose_limits(const struct profile_page *page)
{
    static const double shares[] = {0.01, 0.02, 0.05, 0.1};
    struct tree_limits limits = tree_limits_of(page->options);

    if (page->options->min_percent >= 0) {
        return limits;
    }

    limits.least_share = ANY_SHARE;
    if (count_rows(page->tree, limits) <= SMALL_TREE) {
        return limits;
    }
    if (page->options->depth == NOT_GIVEN) {
        limits.depth = MOST_LEVELS;
    }

    size_t shown = SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(shares) && shown > SCREENFUL; i++) {
        struct tree_limits next = {limits.depth, shares[i]};
        size_t count = count_rows(page->tree, next);

        if (count > 0 && count < shown) {
            limits = next;
            shown = count;
        }
    }

    /* A flat profile may have no node of 1%. */
    if (shown == SIZE_MAX) {
        limits.least_share = shares[0];
    }
    return limits;
}

static void list_branches(struct drawing *drawing)
{
    const struct hot_tree *tree = drawing->tree;
    struct vector latest = VECTOR_OF(size_t); /* for each depth, the branch on the way down */

    for (int32_t node = hot_tree_next(tree, NO_NODE, drawing->limits); node != NO_NODE;
         node = hot_tree_next(tree, node, drawing->limits)) {
        size_t depth = (size_t)tree->nodes[node].depth;

        if (depth < latest.count) {
            size_t elder = *(size_t *)vector_at(&latest, depth);
            ((struct branch *)vector_at(&drawing->branches, elder))->is_last = false;
        }
        latest.count = depth;
        vector_append(&latest, &drawing->branches.count, 1);
        vector_append(&drawing->branches, &(struct branch){node, (int32_t)depth, true, false}, 1);
        drawing->has_lines |= depth > DEEPEST_INDENT;
    }
    vector_free(&latest);
}

/* Sampled stacks are long chains. Those of a deep tree go straight down, to leave room for names.
 */
static void straighten_chains(struct drawing *drawing)
{
    const struct hot_node *nodes = drawing->tree->nodes;
    struct branch *branches = drawing->branches.items;
    int32_t *levels = allocate(profile_node_count(drawing->tree->profile), sizeof *levels);

    for (size_t i = 1; i < drawing->branches.count; i++) {
        struct branch *branch = &branches[i];
        int32_t parent = nodes[branch->node].parent;

        if (parent != NO_NODE) {
            branch->is_in_line = branch->is_last && parent == branches[i - 1].node;
            branch->level = levels[parent] + !branch->is_in_line;
            levels[branch->node] = branch->level;
        }
    }
    free(levels);
}

struct drawing drawing_make(const struct profile_page *page)
{
    struct drawing drawing = {page->tree, choose_limits(page), VECTOR_OF(struct branch), false,
                              VECTOR_OF(char)};

    list_branches(&drawing);
    if (drawing.has_lines) {
        straighten_chains(&drawing);
    }
    return drawing;
}

bool *drawing_mark_nodes(const struct drawing *drawing)
{
    bool *is_shown = allocate(profile_node_count(drawing->tree->profile), sizeof *is_shown);

    for (size_t i = 0; i < drawing->branches.count; i++) {
        is_shown[((const struct branch *)vector_at(&drawing->branches, i))->node] = true;
    }
    return is_shown;
}

void drawing_free(struct drawing *drawing)
{
    vector_free(&drawing->branches);
    vector_free(&drawing->guides);
}

/* Past the deepest indent, a number stands for the guides. */
void drawing_add_name(struct drawing *drawing, const struct branch *branch, struct grid *grid)
{
    const struct hot_node *node = &drawing->tree->nodes[branch->node];
    size_t level = (size_t)branch->level;
    struct vector text = VECTOR_OF(char);

    vector_resize(&drawing->guides, level + 1);
    char *guides = drawing->guides.items;
    for (size_t i = 1; i < smaller(level, DEEPEST_INDENT + 1); i++) {
        text_printf(&text, "%c ", guides[i]);
    }
    if (level > DEEPEST_INDENT) {
        text_printf(&text, "[%" PRId32 "] ", node->depth + 1);
    } else if (branch->is_in_line) {
        text_printf(&text, "%.*s> ", level > 0 ? 2 : 0, guides[level] == '|' ? "| " : "  ");
    } else if (level > 0) {
        text_append(&text, branch->is_last ? "`-" : "|-");
    }
    if (!branch->is_in_line) {
        guides[level] = branch->is_last ? ' ' : '|';
    }

    text_append(&text, profile_node(drawing->tree->profile, branch->node)->label);
    grid_cell(grid, text_string(&text));
    vector_free(&text);
}

void drawing_print(const struct profile_page *page, const struct drawing *drawing,
                   struct grid *grid, const char *title)
{
    size_t node_count = profile_node_count(page->tree->profile);
    struct tree_limits any_depth = {INT32_MAX, drawing->limits.least_share};
    struct vector line = VECTOR_OF(char);

    text_append(&line, title);
    if (drawing->branches.count < node_count) {
        text_printf(&line, " (%s of %s nodes", human_count((int64_t)drawing->branches.count).text,
                    human_count((int64_t)node_count).text);
        if (drawing->limits.least_share > ANY_SHARE) {
            text_printf(&line, "; --min-percent %g", 100 * drawing->limits.least_share);
        }
        if (drawing->branches.count < count_rows(page->tree, any_depth)) {
            text_printf(&line, "; --depth %" PRId32, drawing->limits.depth);
        }
        text_append(&line, ")");
    }
    screen_heading(&page->screen, "%s", text_string(&line));

    grid->longest_name = LONGEST_BRANCH;
    if (drawing->branches.count > 0) {
        grid_print(grid, &page->screen);
    }
    if (drawing->has_lines) {
        screen_paragraph(&page->screen, TONE_FAINT, "  ",
                         "A line with > is called by the line above it.");
    }
    if (profile_is_graph(page->tree->profile)) {
        screen_paragraph(&page->screen, TONE_FAINT, "  ",
                         "This is a graph: a node stands once, with its values from all callers.");
    }
    grid_free(grid);
    vector_free(&line);
}
