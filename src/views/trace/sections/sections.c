#include "views/trace/sections/sections.h"

#include <math.h>

#include "views/writers/numbers.h"
#include "views/writers/symbols.h"

void add_time_cell(struct grid *grid, double time_ns)
{
    grid_cell(grid, human_quantity(time_ns, "ns").text);
}

void add_share_cell(struct grid *grid, double fraction)
{
    grid_cell(grid, human_percent(fraction).text);
}

void add_efficiency_cell(struct grid *grid, double fraction)
{
    add_share_cell(grid, fraction);
    grid_tone(grid, pop_tone(fraction));
}

void add_rate_cell(struct grid *grid, double rate)
{
    if (isnan(rate)) {
        grid_cell(grid, ABSENT_NUMBER);
    } else {
        grid_printf(grid, "%.2f", rate);
    }
}

void add_code_cell(struct grid *grid, const char *call, const char *function, const char *location)
{
    struct arena texts = {0};
    bool has_code = function[0] != '\0' || location[0] != '\0';

    grid_printf(grid, "%s%s%s", call, call[0] != '\0' && has_code ? " in " : "",
                human_symbol(&texts, function));
    if (location[0] != '\0') {
        grid_keep(grid, arena_format(&texts, "%s%s", function[0] != '\0' ? " at " : "", location));
    }
    arena_free(&texts);
}

bool is_near_an_end(const struct trace_page *page, size_t index, size_t count)
{
    size_t each_end = page->top / 2 + page->top % 2;

    return index < each_end || count - index <= each_end;
}
