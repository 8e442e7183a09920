/* A table for people, printed as aligned text or as Markdown.
 *
 * Declare the columns, then add cells from left to right; a row ends with its last column.
 * Texts are copied and made printable, so a name from an input may be given as it is.
 */
#ifndef SHARDPROF_VIEWS_WRITERS_GRID_H
#define SHARDPROF_VIEWS_WRITERS_GRID_H

#include "base/arena.h"
#include "base/vector.h"
#include "views/writers/screen.h"

enum grid_style {
    GRID_NUMBER, /* aligned right */
    GRID_TEXT,   /* aligned left and never cut */
    GRID_NAME,   /* aligned left; loses its middle if it is very long or the terminal is narrow */
};

struct grid {
    size_t indent;       /* spaces before each line of text; 0 unless set */
    size_t longest_name; /* in columns, for GRID_NAME; may be changed before printing */
    struct vector columns;
    struct vector cells;
    struct arena texts;
};

struct grid grid_make(void);
void grid_free(struct grid *grid);

/* If every title is "", the text has no header line. */
void grid_column(struct grid *grid, const char *title, enum grid_style style);

void grid_cell(struct grid *grid, const char *text);
void grid_printf(struct grid *grid, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds to the cell that was added last an end that is never cut, such as a file and line. */
void grid_keep(struct grid *grid, const char *end);

/* Colours the cell that was added last. */
void grid_tone(struct grid *grid, enum tone tone);

size_t grid_row_count(const struct grid *grid);

/* Prints the rows and forgets them, so that a long table can go out in parts. The header comes
 * with the first part, and again when a column has had to widen.
 */
void grid_print(struct grid *grid, const struct screen *screen);

/* A GitHub table, in which no text is markup and nothing is cut. A cell's leading spaces become
 * non-breaking, so that a tree keeps its shape. Cells in TONE_STRONG or TONE_BAD are bold.
 */
void grid_print_markdown(const struct grid *grid, FILE *stream);

/* Writes any text so that Markdown shows it as it is. */
void markdown_write(FILE *stream, const char *text);

#endif
