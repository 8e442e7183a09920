/* The call sites before which computation is most uneven between ranks. */
#include <inttypes.h>

#include "base/integers.h"
#include "views/trace/sections/sections.h"
#include "views/trace/speeds.h"

bool print_trace_sites(const struct trace_page *page, struct error *error)
{
    static const struct heading headings[] = {
        {"excess", GRID_NUMBER},
        {"balance", GRID_NUMBER},
        {"slowest", GRID_NUMBER},
        {"on rank", GRID_NUMBER},
        {0},
    };
    const struct vector *rows = &page->summary->sites.rows;
    struct grid grid = section_grid(headings);
    struct arena texts = {0};
    bool has_rates = page->summary->site_rates.rows.count > 0;

    (void)error;
    if (has_rates) {
        grid_column(&grid, "cause", GRID_TEXT);
    }
    grid_column(&grid, "before", GRID_NAME);

    for (size_t i = 0; i < smaller(rows->count, page->top); i++) {
        const struct site_row *site = vector_at(rows, i);
        if (site_excess_ns(site) <= 0) {
            break;
        }

        add_time_cell(&grid, site_excess_ns(site));
        add_efficiency_cell(&grid, site->rank_balance);
        add_time_cell(&grid, (double)site->max_rank_useful_ns);
        grid_printf(&grid, "%" PRId32, site->max_rank);
        if (has_rates) {
            grid_cell(&grid, describe_slowness(&texts, find_rates(&page->summary->site_rates,
                                                                  (uint64_t)site->site)));
        }
        add_code_cell(&grid, site->call, site->caller, site->location);
    }
    section_finish(&page->screen, &grid, "Computation that is most uneven between ranks",
                   rows->count);
    arena_free(&texts);
    return true;
}
