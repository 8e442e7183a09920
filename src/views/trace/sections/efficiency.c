/* The POP tree, and that of the devices. */
#include <math.h>

#include "views/trace/sections/sections.h"
#include "views/writers/numbers.h"

enum {
    BAR_WIDTH = 10
};

/* Returns its value. */
static double add_factor(struct grid *grid, const struct trace_page *page,
                         const struct pop_factor *factor)
{
    double value = trace_efficiency(page->summary, page->model, factor->metric);

    grid_printf(grid, "%*s%s", 2 * factor->depth, "", pop_label(factor, page->summary->traits));
    add_efficiency_cell(grid, value);
    return value;
}

static void add_bar(struct grid *grid, double value)
{
    static const char full[BAR_WIDTH + 1] = "##########";
    static const char empty[BAR_WIDTH + 1] = "..........";
    int length = (int)lround(BAR_WIDTH * fmin(fmax(value, 0), 1));

    grid_printf(grid, "%.*s%.*s", length, full, isnan(value) ? 0 : BAR_WIDTH - length, empty);
    grid_tone(grid, pop_tone(value));
}

static const struct pop_factor *skip_to_shown(const struct pop_factor *factor, unsigned traits)
{
    while (factor->metric != NULL && !pop_applies(factor, traits)) {
        factor++;
    }
    return factor;
}

static struct grid make_tree(const struct trace_page *page, const struct pop_factor *first)
{
    unsigned traits = page->summary->traits;
    struct grid grid = section_grid(
        (const struct heading[]){{"", GRID_TEXT}, {"", GRID_NUMBER}, {"", GRID_TEXT}, {0}});

    for (const struct pop_factor *factor = skip_to_shown(first, traits); factor->metric != NULL;
         factor = skip_to_shown(factor + 1, traits)) {
        add_bar(&grid, add_factor(&grid, page, factor));
    }
    return grid;
}

/* The host's beside the devices', which leaves no room for bars. */
static struct grid make_both_trees(const struct trace_page *page)
{
    unsigned traits = page->summary->traits;
    const struct pop_factor *next[] = {pop_tree(page->model, traits),
                                       skip_to_shown(pop_device_tree(page->model, traits), traits)};
    struct grid grid = section_grid((const struct heading[]){
        {"", GRID_TEXT}, {"", GRID_NUMBER}, {"", GRID_TEXT}, {"", GRID_NUMBER}, {0}});

    while (next[0]->metric != NULL || next[1]->metric != NULL) {
        for (size_t side = 0; side < COUNT_OF(next); side++) {
            if (next[side]->metric != NULL) {
                add_factor(&grid, page, next[side]);
                next[side] = skip_to_shown(next[side] + 1, traits);
            } else {
                grid_cell(&grid, "");
                grid_cell(&grid, "");
            }
        }
    }
    return grid;
}

static struct grid make_trees(const struct trace_page *page)
{
    unsigned traits = page->summary->traits;

    if (page->summary->has_only_operators) {
        return make_tree(page, pop_device_tree(page->model, traits));
    }
    return traits & POP_GPU ? make_both_trees(page)
                            : make_tree(page, pop_tree(page->model, traits));
}

bool print_trace_efficiency(const struct trace_page *page, struct error *error)
{
    const struct trace_summary *summary = page->summary;
    enum pop_model model = page->model;

    (void)error;
    if (!trace_has_efficiency(summary)) {
        return true;
    }

    struct grid grid = make_trees(page);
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
