#include "views/trace/sections/sections.h"

#include <inttypes.h>

#include "base/integers.h"
#include "views/writers/numbers.h"
#include "views/trace/findings.h"

static void add_time(struct grid *grid, double time_ns)
{
    grid_cell(grid, human_quantity(time_ns, "ns").text);
}

static void add_share(struct grid *grid, double fraction)
{
    grid_cell(grid, human_percent(fraction).text);
}

static void add_efficiency(struct grid *grid, double fraction)
{
    add_share(grid, fraction);
    grid_tone(grid, pop_tone(fraction));
}

static void print_functions(const struct page *page)
{
    static const struct heading headings[] = {
        {"run lost", GRID_NUMBER},
        {"of run", GRID_NUMBER},
        {"efficiency", GRID_NUMBER},
        {"balance", GRID_NUMBER},
        {"regions", GRID_NUMBER},
        {"function", GRID_NAME},
        {0},
    };
    const struct vector *rows = &page->summary->functions.rows;
    struct grid grid = section_grid(headings);
    struct arena texts = {0};

    for (size_t i = 0; i < smaller(rows->count, page->top); i++) {
        const struct function_row *function = vector_at(rows, i);
        add_share(&grid, function->lost_share);
        add_share(&grid, trace_rank_share(page->summary, (double)function->time_ns));
        add_efficiency(&grid, function->efficiency);
        add_efficiency(&grid, function->thread_balance);
        grid_cell(&grid, human_count(function->instances).text);
        grid_cell(&grid, describe_code(&texts, function->name, function->location));
    }
    section_finish(&page->screen, &grid, "OpenMP functions that lose most time", rows->count);
    arena_free(&texts);
}

/* MPI calls hold up their whole rank, but a function or a task holds only its thread. */
static void print_calls(const struct page *page, bool of_mpi)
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
        add_share(&grid, of_mpi ? trace_rank_share(summary, time_ns)
                                : trace_thread_share(summary, time_ns));
        add_time(&grid, time_ns);
        grid_cell(&grid, human_count(call->count).text);
        add_time(&grid, call->mean_ns);
        add_time(&grid, (double)call->max_ns);
        grid_cell(&grid, call->name);
    }
    section_finish(&page->screen, &grid,
                   of_mpi ? "Costliest MPI calls" : "Costliest user functions and tasks", total);
}

static void print_sites(const struct page *page)
{
    static const struct heading headings[] = {
        {"excess", GRID_NUMBER},  {"balance", GRID_NUMBER}, {"slowest", GRID_NUMBER},
        {"on rank", GRID_NUMBER}, {"before", GRID_NAME},    {0},
    };
    const struct vector *rows = &page->summary->sites.rows;
    struct grid grid = section_grid(headings);
    struct arena texts = {0};

    for (size_t i = 0; i < smaller(rows->count, page->top); i++) {
        const struct site_row *site = vector_at(rows, i);
        const char *code = describe_code(&texts, site->caller, site->location);
        if (site_excess_ns(site) <= 0) {
            break;
        }

        add_time(&grid, site_excess_ns(site));
        add_efficiency(&grid, site->rank_balance);
        add_time(&grid, (double)site->max_rank_useful_ns);
        grid_printf(&grid, "%" PRId32, site->max_rank);
        grid_printf(&grid, "%s%s%s", site->call, code[0] != '\0' ? " in " : "", code);
    }
    section_finish(&page->screen, &grid, "Computation that is most uneven between ranks",
                   rows->count);
    arena_free(&texts);
}

static void print_late_ranks(const struct page *page)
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

    for (size_t i = 0; i < smaller(rows->count, page->top); i++) {
        const struct late_rank_row *late = vector_at(rows, i);
        if (late->caused_ns <= 0) {
            break;
        }

        grid_printf(&grid, "%" PRId32, late->rank);
        add_time(&grid, (double)late->caused_ns);
        add_share(&grid, trace_rank_share(page->summary, (double)late->caused_ns));
        add_time(&grid, (double)late->waited_ns);
    }
    section_finish(&page->screen, &grid, "Ranks that the others wait for", rows->count);
}

/* `loads` are ranks or threads, the most loaded first. As many are shown from each end. */
static void print_loads(const struct page *page, const struct vector *loads, const char *noun,
                        const char *title)
{
    const struct heading headings[] = {
        {noun, GRID_NUMBER},     {"useful", GRID_NUMBER}, {"of run", GRID_NUMBER},
        {"in MPI", GRID_NUMBER}, {"node", GRID_NAME},     {0},
    };
    struct grid grid = section_grid(headings);
    size_t each_end = page->top / 2 + page->top % 2;

    for (size_t i = 0; i < loads->count; i++) {
        const struct rank_load *load = vector_at(loads, i);
        if (i < each_end || loads->count - i <= each_end) {
            grid_printf(&grid, "%" PRId32, load->rank);
            add_time(&grid, load->useful_ns);
            add_share(&grid, load->useful_ns / (double)page->summary->analysed_ns);
            add_time(&grid, load->mpi_ns);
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
static void print_threads(const struct page *page)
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

void print_sections(const struct page *page)
{
    const struct trace_summary *summary = page->summary;
    bool has_load = summary->totals.useful_ns > 0;

    print_functions(page);
    print_calls(page, true);
    print_calls(page, false);
    if (has_load && summary->ranks.count > 1) {
        print_loads(page, &summary->ranks, "rank", "Most and least loaded ranks");
    } else if (has_load && summary->threads.rows.count > 1) {
        print_threads(page);
    }
    print_late_ranks(page);
    print_sites(page);
}
