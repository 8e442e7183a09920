/* Any table as aligned text, in human units. */
#include <inttypes.h>

#include "views/selection.h"
#include "views/writers/grid.h"
#include "views/writers/numbers.h"

enum {
    ROWS_AT_A_TIME = 10000
};

struct printer {
    struct selection selection;
    struct screen screen;
    struct grid grid;
};

/* Points in time and places in a file: neighbours would look alike in three digits. */
static bool is_position(const struct column *column)
{
    static const char *const parts[] = {"start_", "begin_", "end_", "_send_", "_receive_"};

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (strstr(column->name, parts[i]) != NULL) {
            return true;
        }
    }
    return false;
}

static void add_number(struct grid *grid, const struct table_spec *spec,
                       const struct column *column, const void *row)
{
    double value = column_number(column, row);
    bool is_record = strncmp(spec->name, "records/", strlen("records/")) == 0;
    bool is_exact = column->unit[0] == '\0' || value < 0 || is_record || is_position(column);

    if (column->type != COLUMN_DOUBLE && is_exact) {
        grid_cell(grid, exact_cell(column, row).text);
    } else {
        grid_cell(grid, human_quantity(value, column->unit).text);
    }
}

static void add_row(void *context, int32_t rank, const void *row)
{
    struct printer *printer = context;
    const struct table_spec *spec = printer->selection.spec;

    if (spec->is_per_rank) {
        grid_printf(&printer->grid, "%" PRId32, rank);
    }
    for (size_t i = 0; i < spec->column_count; i++) {
        if (spec->columns[i].type == COLUMN_TEXT) {
            grid_cell(&printer->grid, column_text(&spec->columns[i], row));
        } else {
            add_number(&printer->grid, spec, &spec->columns[i], row);
        }
    }
    if (grid_row_count(&printer->grid) == ROWS_AT_A_TIME) {
        grid_print(&printer->grid, &printer->screen);
    }
}

static void add_columns(struct grid *grid, const struct table_spec *spec)
{
    if (spec->is_per_rank) {
        grid_column(grid, "rank", GRID_NUMBER);
    }
    for (size_t i = 0; i < spec->column_count; i++) {
        /* Cutting the last column would bring nothing into view. */
        enum grid_style text_style = i + 1 < spec->column_count ? GRID_NAME : GRID_TEXT;
        grid_column(grid, spec->columns[i].name,
                    spec->columns[i].type == COLUMN_TEXT ? text_style : GRID_NUMBER);
    }
}

static bool print_table(struct result *result, const struct view_options *options, FILE *stream,
                        struct error *error)
{
    struct printer printer = {.screen = screen_make(stream), .grid = grid_make()};

    if (!selection_make(&printer.selection, result, options, error)) {
        return false;
    }

    add_columns(&printer.grid, printer.selection.spec);
    bool ok = selection_scan(&printer.selection, add_row, &printer, error);
    if (ok) {
        grid_print(&printer.grid, &printer.screen);
    }
    grid_free(&printer.grid);
    selection_free(&printer.selection);
    return ok;
}

const struct view table_view = {
    .name = "table",
    .summary = "a table",
    .kinds = FOR_ALL,
    .flags = "rank run where sort reverse top",
    .write = print_table,
};
