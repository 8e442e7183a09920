/* The parts of `shardprof show` for a profile.
 *
 * To give a format a section of its own, define a `profile_section` in a file of its own, declare
 * it here, and add a line to `format_sections` in summary_view.c.
 */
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

/* Prints a heading and what is under it, or nothing. It leaves out the runs that are not in the subset.
 */
typedef bool profile_section(const struct profile_page *page, struct error *error);

profile_section print_perun_sections;

/* The common sections, for a measure that has values. */
void print_call_tree(const struct profile_page *page);
void print_function_list(const struct profile_page *page);
void print_imbalance_list(const struct profile_page *page);
MUST_CHECK bool print_group_tree(const struct profile_page *page, struct error *error);

struct number_column {
    const char *title;
    bool is_shown;
};

/* A section's grid with those of these columns that are shown, a list that ends with {0}, and
 * then one for a name.
 */
struct grid make_number_grid(const struct number_column *columns);

/* The formats' own sections. */
profile_section print_swift_jobs;
profile_section print_htgs_tasks;

/* Adds a cell with a max / mean, in a colour that says how bad it is. */
void add_imbalance(struct grid *grid, double imbalance);

#endif
