/* The nodes that compute longest, and whether they have more work or run slower. */
#include "views/trace/sections/sections.h"

bool print_trace_hosts(const struct trace_page *page, struct error *error)
{
    static const struct heading headings[] = {
        {"useful", GRID_NUMBER}, {"of run", GRID_NUMBER}, {"ranks", GRID_NUMBER}, {0}};
    const struct trace_summary *summary = page->summary;
    const struct vector *rows = &summary->hosts.rows;
    bool has_rates = summary->totals.rates.ipc > 0;

    (void)error;
    if (rows->count < 2 || summary->totals.useful_ns <= 0) {
        return true;
    }

    struct grid grid = section_grid(headings);
    if (has_rates) {
        grid_column(&grid, "work", GRID_NUMBER);
        grid_column(&grid, "IPC", GRID_NUMBER);
        grid_column(&grid, "GHz", GRID_NUMBER);
    }
    grid_column(&grid, "node", GRID_NAME);

    double instructions = summary->totals.rates.instructions / (double)summary->threads.rows.count;
    for (size_t i = 0; i < rows->count; i++) {
        const struct host_row *host = vector_at(rows, i);
        if (!is_near_an_end(page, i, rows->count)) {
            continue;
        }

        add_time_cell(&grid, host->useful_mean_ns);
        add_share_cell(&grid, host->useful_mean_ns / (double)summary->analysed_ns);
        grid_printf(&grid, "%d", host->ranks);
        if (has_rates) {
            add_share_cell(&grid, host->instructions_mean / instructions);
            add_rate_cell(&grid, host->ipc);
            add_rate_cell(&grid, host->frequency_ghz);
        }
        grid_cell(&grid, host->host);
    }
    section_finish(&page->screen, &grid, "Most and least loaded nodes", rows->count);
    return true;
}
