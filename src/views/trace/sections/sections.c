#include "views/trace/sections/sections.h"

#include "views/writers/numbers.h"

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
