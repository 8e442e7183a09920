/* The sections of `shardprof show` that every profile has. A format's own are in views/formats/. */
#ifndef SHARDPROF_VIEWS_PROFILE_SECTIONS_SECTIONS_H
#define SHARDPROF_VIEWS_PROFILE_SECTIONS_SECTIONS_H

#include "views/profile/hot_tree.h"
#include "views/writers/section.h"

struct profile_page {
    struct screen screen;
    const struct view_options *options;
    const struct hot_tree *tree; /* and through it the subset, the profile and the result */
    size_t top;                  /* rows in each list */
};

/* These are for a measure that has values. */
void print_call_tree(const struct profile_page *page);
void print_function_list(const struct profile_page *page);
void print_imbalance_list(const struct profile_page *page);
MUST_CHECK bool print_group_tree(const struct profile_page *page, struct error *error);

/* The metrics of --derive, but for the one that the tree shows already. */
MUST_CHECK bool print_derived_tree(const struct profile_page *page, struct error *error);

struct number_column {
    const char *title;
    bool is_shown;
};

/* A section's grid with those of these columns that are shown, a list that ends with {0}, and
 * then one for a name.
 */
struct grid make_number_grid(const struct number_column *columns);

/* Adds a cell with a max / mean, in a colour that says how bad it is. */
void add_imbalance(struct grid *grid, double imbalance);

#endif
