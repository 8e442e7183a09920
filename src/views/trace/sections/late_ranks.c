/* The ranks that the others wait for. */
#include <inttypes.h>

#include "base/integers.h"
#include "views/trace/sections/sections.h"
#include "views/writers/numbers.h"

bool print_trace_late_ranks(const struct trace_page *page, struct error *error)
{
    static const struct heading headings[] = {
        {"rank", GRID_NUMBER},
        {"others waited", GRID_NUMBER},
        {"of run", GRID_NUMBER},
        {"it waited", GRID_NUMBER},
        {0},
    };
    const struct vector *rows = &page->summary->late_ranks.rows;
    struct grid grid = section_grid(headings);
    bool has_calls = !result_predates_column(page->result, &late_ranks_table, "call");

    (void)error;
    if (has_calls) {
        grid_column(&grid, "others wait in", GRID_NAME);
    }
    for (size_t i = 0; i < smaller(rows->count, page->top); i++) {
        const struct late_rank_row *late = vector_at(rows, i);
        if (late->caused_ns <= 0) {
            break;
        }

        grid_printf(&grid, "%" PRId32, late->rank);
        add_time_cell(&grid, (double)late->caused_ns);
        add_share_cell(&grid, trace_rank_share(page->summary, (double)late->caused_ns));
        add_time_cell(&grid, (double)late->waited_ns);
        if (has_calls) {
            grid_printf(&grid, "%s (%s)", late->call,
                        human_percent((double)late->call_caused_ns / (double)late->caused_ns).text);
        }
    }
    section_finish(&page->screen, &grid, "Ranks that the others wait for", rows->count);
    return true;
}
