/* The hot call tree with the columns of --derive. */
#include "base/integers.h"
#include "base/memory.h"
#include "views/profile/formula.h"
#include "views/profile/pivot.h"
#include "views/profile/sections/drawing.h"
#include "views/writers/numbers.h"

enum {
    MOST_SHOWN = 12 /* columns */
};

static void print_columns(const struct profile_page *page, struct drawing *drawing,
                          const struct pivot *pivot)
{
    const struct subset *subset = pivot->subset;
    const struct pivot_column *columns = pivot->columns.entries.items;
    struct grid grid = section_grid((const struct heading[]){{0}});
    struct arena texts = {0};
    size_t count = smaller(pivot->columns.entries.count, MOST_SHOWN);

    for (size_t i = 0; i < count; i++) {
        const struct run_group *group = vector_at(&subset->groups, (size_t)columns[i].key.group);
        const char *name = profile_metric(subset->profile, columns[i].key.metric)->name;

        grid_column(&grid,
                    group->name != NULL ? arena_format(&texts, "%s: %s", group->name, name) : name,
                    GRID_NUMBER);
    }
    grid_column(&grid, "", GRID_NAME);

    for (size_t row = 0; row < drawing->branches.count; row++) {
        const struct branch *branch = vector_at(&drawing->branches, row);

        for (size_t i = 0; i < count; i++) {
            const char *unit = profile_metric(subset->profile, columns[i].key.metric)->unit;

            grid_cell(&grid,
                      human_quantity(pivot_value(pivot, branch->node, &columns[i]), unit).text);
        }
        drawing_add_name(drawing, branch, &grid);
    }
    drawing_print(page, drawing, &grid, "Derived metrics");
    arena_free(&texts);

    if (count < pivot->columns.entries.count) {
        screen_paragraph(&page->screen, TONE_WEAK, "  ! ",
                         "There are more columns, and 'export --to csv' writes them all.");
    }
}

bool print_derived_tree(const struct profile_page *page, struct error *error)
{
    const struct profile *profile = page->tree->profile;
    struct drawing drawing = drawing_make(page);
    bool *wants_node = drawing_mark_nodes(&drawing);
    bool *wants_metric = allocate(profile->metrics.rows.count, sizeof *wants_metric);
    struct pivot pivot = {0};

    for (int32_t metric = 0; table_has_row(&profile->metrics, metric); metric++) {
        wants_metric[metric] = formula_of(profile, metric) != NULL &&
                               metric != measure_main_metric(&page->tree->measure);
    }

    bool ok = pivot_load(&pivot, page->tree->subset,
                         (struct pivot_choice){wants_node, wants_metric, NULL}, error);
    if (ok && pivot.columns.entries.count > 0) {
        print_columns(page, &drawing, &pivot);
    }
    pivot_free(&pivot);
    free(wants_metric);
    free(wants_node);
    drawing_free(&drawing);
    return ok;
}
