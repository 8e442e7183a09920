/* The rows of a call tree on a screen: which nodes are shown, and the lines that join them. */
#ifndef SHARDPROF_VIEWS_PROFILE_SECTIONS_DRAWING_H
#define SHARDPROF_VIEWS_PROFILE_SECTIONS_DRAWING_H

#include "views/profile/sections/sections.h"

struct branch {
    int32_t node;
    int32_t level;   /* of indentation */
    bool is_last;    /* of its siblings that are shown */
    bool is_in_line; /* an only child that stands right under its parent */
};

struct drawing {
    const struct hot_tree *tree;
    struct tree_limits limits;
    struct vector branches;
    bool has_lines;       /* some branch is in line */
    struct vector guides; /* char, for each level: '|' while it has more to come */
};

/* Without --min-percent, the least share rises until the tree fits a screen. */
struct drawing drawing_make(const struct profile_page *page);
void drawing_free(struct drawing *drawing);

/* An array by node, true for those that are shown. The caller frees it. */
bool *drawing_mark_nodes(const struct drawing *drawing) NEVER_NULL;

/* Adds the cell with a branch's name. Call it for each branch in order. */
void drawing_add_name(struct drawing *drawing, const struct branch *branch, struct grid *grid);

/* Prints the grid, under the title and with the limits that were applied, and frees it. */
void drawing_print(const struct profile_page *page, const struct drawing *drawing,
                   struct grid *grid, const char *title);

#endif
