/* The POP tree. */
#include <math.h>

#include "views/trace/sections/sections.h"
#include "views/writers/numbers.h"

enum {
    BAR_WIDTH = 10
};

static void add_factor(struct grid *grid, const struct pop_factor *factor, const char *label,
                       double value)
{
    static const char full[BAR_WIDTH + 1] = "##########";
    static const char empty[BAR_WIDTH + 1] = "..........";
    int length = (int)lround(BAR_WIDTH * fmin(fmax(value, 0), 1));

    grid_printf(grid, "%*s%s", 2 * factor->depth, "", label);
    grid_cell(grid, human_percent(value).text);
    grid_tone(grid, pop_tone(value));
    grid_printf(grid, "%.*s%.*s", length, full, isnan(value) ? 0 : BAR_WIDTH - length, empty);
    grid_tone(grid, pop_tone(value));
}

bool print_trace_efficiency(const struct trace_page *page, struct error *error)
{
    const struct trace_summary *summary = page->summary;
    enum pop_model model = page->model;

    (void)error;
    if (!trace_has_efficiency(summary)) {
        return true;
    }

    struct grid grid = section_grid(
        (const struct heading[]){{"", GRID_TEXT}, {"", GRID_NUMBER}, {"", GRID_TEXT}, {0}});
    for (const struct pop_factor *factor = pop_tree(model, summary->traits); factor->metric != NULL;
         factor++) {
        if (pop_applies(factor, summary->traits)) {
            add_factor(&grid, factor, pop_label(factor, summary->traits),
                       trace_efficiency(summary, model, factor->metric));
        }
    }

    if (summary->traits & POP_CALLS && summary->ideal_duration_ns >= 0) {
        screen_heading(&page->screen, "POP efficiency (%s model; %s on an ideal network)",
                       pop_model_name(model),
                       human_duration((double)summary->ideal_duration_ns).text);
    } else {
        screen_heading(&page->screen, "POP efficiency (%s model)", pop_model_name(model));
    }
    grid_print(&grid, &page->screen);
    grid_free(&grid);
    return true;
}
