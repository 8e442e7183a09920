/* The OpenMP functions that lose most time. */
#include <math.h>

#include "base/integers.h"
#include "views/trace/sections/sections.h"
#include "views/trace/speeds.h"
#include "views/writers/numbers.h"

bool print_trace_functions(const struct trace_page *page, struct error *error)
{
    static const struct heading headings[] = {
        {"run lost", GRID_NUMBER}, {"of run", GRID_NUMBER},  {"efficiency", GRID_NUMBER},
        {"balance", GRID_NUMBER},  {"regions", GRID_NUMBER}, {0},
    };
    const struct vector *rows = &page->summary->functions.rows;
    struct grid grid = section_grid(headings);
    struct arena texts = {0};
    bool has_rates = page->summary->function_rates.rows.count > 0;

    (void)error;
    if (has_rates) {
        grid_column(&grid, "IPC", GRID_NUMBER);
        grid_column(&grid, "slowest thread", GRID_TEXT);
    }
    grid_column(&grid, "function", GRID_NAME);

    for (size_t i = 0; i < smaller(rows->count, page->top); i++) {
        const struct function_row *function = vector_at(rows, i);
        add_share_cell(&grid, function->lost_share);
        add_share_cell(&grid, trace_rank_share(page->summary, (double)function->time_ns));
        add_efficiency_cell(&grid, function->efficiency);
        add_efficiency_cell(&grid, function->thread_balance);
        grid_cell(&grid, human_count(function->instances).text);
        if (has_rates) {
            const struct code_rate_row *rates =
                find_rates(&page->summary->function_rates, function->function);
            add_rate_cell(&grid, rates != NULL ? rates->ipc : NAN);
            grid_cell(&grid, describe_slowness(&texts, rates));
        }
        add_code_cell(&grid, "", function->name, function->location);
    }
    section_finish(&page->screen, &grid, "OpenMP functions that lose most time", rows->count);
    arena_free(&texts);
    return true;
}
