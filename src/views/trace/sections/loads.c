/* The most and the least loaded ranks, or threads. */
#include <inttypes.h>

#include "base/integers.h"
#include "views/trace/sections/sections.h"

/* `loads` are ranks or threads, the most loaded first. */
static void print_loads(const struct trace_page *page, const struct vector *loads, const char *noun,
                        const char *title)
{
    const struct heading headings[] = {
        {noun, GRID_NUMBER}, {"useful", GRID_NUMBER}, {"of run", GRID_NUMBER}, {0}};
    struct grid grid = section_grid(headings);
    bool has_mpi = page->summary->traits & POP_MPI;

    if (has_mpi) {
        grid_column(&grid, "in MPI", GRID_NUMBER);
    }
    grid_column(&grid, "node", GRID_NAME);

    for (size_t i = 0; i < loads->count; i++) {
        const struct rank_load *load = vector_at(loads, i);
        if (is_near_an_end(page, i, loads->count)) {
            grid_printf(&grid, "%" PRId32, load->rank);
            add_time_cell(&grid, load->useful_ns);
            add_share_cell(&grid, load->useful_ns / (double)page->summary->analysed_ns);
            if (has_mpi) {
                add_time_cell(&grid, load->mpi_ns);
            }
            grid_cell(&grid, load->host);
        }
    }
    section_finish(&page->screen, &grid, title, loads->count);
}

static int compare_loads(const void *left_load, const void *right_load)
{
    const struct rank_load *left = left_load;
    const struct rank_load *right = right_load;
    int order = THREE_WAY(right->useful_ns, left->useful_ns);

    return order != 0 ? order : THREE_WAY(left->rank, right->rank);
}

/* In a trace of one rank, its threads take the place of ranks. */
static void print_threads(const struct trace_page *page)
{
    const struct vector *threads = &page->summary->threads.rows;
    struct vector loads = VECTOR_OF(struct rank_load);

    for (size_t i = 0; i < threads->count; i++) {
        const struct thread_row *thread = vector_at(threads, i);
        struct rank_load load = {thread->thread, 1, thread->host, (double)thread->useful_ns,
                                 (double)thread->mpi_ns};
        vector_append(&loads, &load, 1);
    }
    vector_sort(&loads, compare_loads);
    print_loads(page, &loads, "thread", "Most and least loaded threads");
    vector_free(&loads);
}

bool print_trace_loads(const struct trace_page *page, struct error *error)
{
    const struct trace_summary *summary = page->summary;
    bool has_load = summary->totals.useful_ns > 0;

    (void)error;
    if (has_load && summary->ranks.count > 1) {
        print_loads(page, &summary->ranks, "rank", "Most and least loaded ranks");
    } else if (has_load && summary->threads.rows.count > 1) {
        print_threads(page);
    }
    return true;
}
