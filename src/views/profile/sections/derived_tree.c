/* The hot call tree with the columns of --derive. */
#include "base/integers.h"
#include "base/memory.h"
#include "views/profile/sections/drawing.h"
#include "views/writers/numbers.h"

enum {
    MOST_SHOWN = 12 /* columns */
};

bool load_derived_tree(const struct profile_page *page, struct derived *derived,
                       struct error *error)
{
    struct drawing drawing = drawing_make(page);
    bool *wants_node = drawing_mark_nodes(&drawing);
    bool ok = derived_load(derived, page->tree->subset, &page->options->derive, wants_node, error);

    free(wants_node);
    drawing_free(&drawing);
    return ok;
}

void print_derived_tree(const struct profile_page *page, const struct derived *derived)
{
    struct drawing drawing = drawing_make(page);
    struct grid grid = section_grid((const struct heading[]){{0}});
    size_t count = smaller(derived->columns.count, MOST_SHOWN);

    for (size_t column = 0; column < count; column++) {
        grid_column(&grid, derived_column(derived, column)->title, GRID_NUMBER);
    }
    grid_column(&grid, "", GRID_NAME);

    for (size_t i = 0; i < drawing.branches.count; i++) {
        const struct branch *branch = vector_at(&drawing.branches, i);

        for (size_t column = 0; column < count; column++) {
            grid_cell(&grid, human_real(derived_value(derived, column, branch->node)).text);
        }
        drawing_add_name(&drawing, branch, &grid);
    }
    drawing_print(page, &drawing, &grid, "Derived metrics");
    drawing_free(&drawing);

    if (count < derived->columns.count) {
        screen_paragraph(&page->screen, TONE_WEAK, "  ! ",
                         "There are more columns, and 'export --to csv' writes them all.");
    }
}
