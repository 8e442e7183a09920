/* What the summaries of traces and of profiles are both made of. */
#ifndef SHARDPROF_VIEWS_WRITERS_SECTION_H
#define SHARDPROF_VIEWS_WRITERS_SECTION_H

#include "base/table.h"
#include "views/writers/grid.h"

struct heading {
    const char *title;
    enum grid_style style;
};

/* An indented grid with these columns, a list that ends with {0}. */
struct grid section_grid(const struct heading *headings);

/* Prints the grid under its title, if it has rows, and frees it. `total` is how many it could have
 * had.
 */
void section_finish(const struct screen *screen, struct grid *grid, const char *title,
                    size_t total);

/* A blank line, then a list from a VECTOR_OF(const char *) that begins with the cautions. */
void section_print_findings(const struct screen *screen, const struct vector *sentences,
                            size_t caution_count);

/* The rows of /warnings, if there are any. */
void section_print_warnings(const struct screen *screen, const struct table *warnings);

/* Appends "1 rank" or "1,024 ranks" to a VECTOR_OF(char). */
void append_count(struct vector *line, size_t count, const char *noun);

#endif
