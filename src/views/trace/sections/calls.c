/* The costliest MPI calls, and the costliest user functions and tasks. */
#include "views/trace/sections/sections.h"
#include "views/writers/numbers.h"

/* MPI calls hold up their whole rank, but a function or a task holds only its thread. */
static void print_calls(const struct trace_page *page, bool of_mpi)
{
    const struct heading headings[] = {
        {"of run", GRID_NUMBER},
        {"total", GRID_NUMBER},
        {"calls", GRID_NUMBER},
        {"mean", GRID_NUMBER},
        {"longest", GRID_NUMBER},
        {of_mpi ? "call" : "function", GRID_NAME},
        {0},
    };
    const struct trace_summary *summary = page->summary;
    struct grid grid = section_grid(headings);
    size_t total = 0;

    for (size_t i = 0; i < summary->calls.rows.count; i++) {
        const struct call_row *call = vector_at(&summary->calls.rows, i);
        if (call_is_mpi(call) != of_mpi || total++ >= page->top) {
            continue;
        }

        double time_ns = (double)call->total_ns;
        add_share_cell(&grid, of_mpi ? trace_rank_share(summary, time_ns)
                                     : trace_thread_share(summary, time_ns));
        add_time_cell(&grid, time_ns);
        grid_cell(&grid, human_count(call->count).text);
        add_time_cell(&grid, call->mean_ns);
        add_time_cell(&grid, (double)call->max_ns);
        add_code_cell(&grid, "", call->name, "");
    }
    section_finish(&page->screen, &grid,
                   of_mpi ? "Costliest MPI calls" : "Costliest user functions and tasks", total);
}

bool print_trace_calls(const struct trace_page *page, struct error *error)
{
    (void)error;
    print_calls(page, true);
    print_calls(page, false);
    return true;
}
