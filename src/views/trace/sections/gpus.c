/* The GPUs: each device, the costliest kernels, the copies, the host's calls and the idle gaps. */
#include "base/integers.h"
#include "trace/analyses/totals.h"
#include "views/trace/gpu_findings.h"
#include "views/trace/sections/sections.h"
#include "views/writers/numbers.h"

static size_t shown_count(const struct trace_page *page, const struct table *table)
{
    return smaller(table->rows.count, page->top);
}

static void print_devices(const struct trace_page *page)
{
    const struct heading headings[] = {
        {"kernels", GRID_NUMBER},          {"transfers", GRID_NUMBER}, {"idle", GRID_NUMBER},
        {"hidden transfers", GRID_NUMBER}, {"device", GRID_TEXT},      {0},
    };
    const struct table *devices = &page->summary->gpus.devices;
    double analysed_ns = (double)page->summary->analysed_ns;
    struct grid grid = section_grid(headings);

    for (size_t i = 0; i < shown_count(page, devices); i++) {
        const struct device_row *device = vector_at(&devices->rows, i);
        double kernel_ns = (double)device->shared_kernel_ns;
        double transfer_ns = (double)device->shared_transfer_ns;
        double hidden_ns = (double)device->shared_hidden_ns;

        add_share_cell(&grid, fraction_of(kernel_ns, analysed_ns));
        add_share_cell(&grid, fraction_of(transfer_ns, analysed_ns));
        add_share_cell(&grid, fraction_of(analysed_ns - kernel_ns - transfer_ns, analysed_ns));
        add_share_cell(&grid, fraction_of(hidden_ns, hidden_ns + transfer_ns));
        grid_printf(&grid, "%s%s", describe_device(&grid.texts, device->rank, device->device),
                    device == trace_awaited_device(page->summary) ? ", which the others wait for"
                                                                  : "");
    }
    section_finish(&page->screen, &grid, "Busiest devices", devices->rows.count);
}

static void print_kernels(const struct trace_page *page)
{
    const struct heading headings[] = {
        {"of run", GRID_NUMBER},
        {"total", GRID_NUMBER},
        {"count", GRID_NUMBER},
        {"mean", GRID_NUMBER},
        {"longest", GRID_NUMBER},
        {"kernel", GRID_NAME},
        {0},
    };
    const struct table *kernels = &page->summary->gpus.kernels;
    struct grid grid = section_grid(headings);

    for (size_t i = 0; i < shown_count(page, kernels); i++) {
        const struct kernel_row *kernel = vector_at(&kernels->rows, i);

        add_share_cell(&grid, trace_device_share(page->summary, (double)kernel->total_ns));
        add_time_cell(&grid, (double)kernel->total_ns);
        grid_cell(&grid, human_count(kernel->count).text);
        add_time_cell(&grid, fraction_of((double)kernel->total_ns, (double)kernel->count));
        add_time_cell(&grid, (double)kernel->max_ns);
        add_code_cell(&grid, "", kernel->name, "");
    }
    section_finish(&page->screen, &grid, "Costliest kernels", kernels->rows.count);
}

static void print_copies(const struct trace_page *page)
{
    const struct heading headings[] = {
        {"of run", GRID_NUMBER},
        {"total", GRID_NUMBER},
        {"count", GRID_NUMBER},
        {"size", GRID_NUMBER},
        {"per second", GRID_NUMBER},
        {"direction", GRID_TEXT},
        {0},
    };
    const struct table *copies = &page->summary->gpus.copies;
    struct grid grid = section_grid(headings);

    for (size_t i = 0; i < copies->rows.count; i++) {
        const struct copy_row *copy = vector_at(&copies->rows, i);
        double bytes = copy->bytes > 0 ? (double)copy->bytes : NAN;

        add_share_cell(&grid, trace_device_share(page->summary, (double)copy->total_ns));
        add_time_cell(&grid, (double)copy->total_ns);
        grid_cell(&grid, human_count(copy->count).text);
        grid_cell(&grid, human_quantity(bytes, "bytes").text);
        grid_cell(&grid,
                  human_quantity(fraction_of(bytes * nanoseconds_in("s"), (double)copy->sized_ns),
                                 "bytes")
                      .text);
        grid_cell(&grid, copy->direction);
    }
    section_finish(&page->screen, &grid, "Copies", copies->rows.count);
}

static void print_calls(const struct trace_page *page)
{
    const struct heading headings[] = {
        {"of run", GRID_NUMBER}, {"total", GRID_NUMBER}, {"calls", GRID_NUMBER},
        {"role", GRID_TEXT},     {"call", GRID_NAME},    {0},
    };
    const struct table *calls = &page->summary->gpus.calls;
    struct grid grid = section_grid(headings);

    for (size_t i = 0; i < shown_count(page, calls); i++) {
        const struct gpu_call_row *call = vector_at(&calls->rows, i);

        add_share_cell(&grid, trace_thread_share(page->summary, (double)call->total_ns));
        add_time_cell(&grid, (double)call->total_ns);
        grid_cell(&grid, human_count(call->count).text);
        grid_cell(&grid, call->role);
        grid_cell(&grid, call->name);
    }
    section_finish(&page->screen, &grid, "Costliest calls of the GPU's runtime", calls->rows.count);
}

static void print_gaps(const struct trace_page *page)
{
    const struct heading headings[] = {
        {"idle", GRID_NUMBER},
        {"from", GRID_NUMBER},
        {"device", GRID_TEXT},
        {"the host is mostly", GRID_NAME},
        {0},
    };
    const struct table *gaps = &page->summary->gpus.gaps;
    struct grid grid = section_grid(headings);

    for (size_t i = 0; i < shown_count(page, gaps); i++) {
        const struct device_gap_row *gap = vector_at(&gaps->rows, i);

        add_time_cell(&grid, (double)gap->idle_ns);
        add_time_cell(&grid, (double)gap->start_ns);
        grid_cell(&grid, describe_device(&grid.texts, gap->rank, gap->device));
        grid_cell(&grid, describe_gap_host(&grid.texts, gap));
    }
    section_finish(&page->screen, &grid, "Longest idle gaps", gaps->rows.count);
}

bool print_trace_gpus(const struct trace_page *page, struct error *error)
{
    (void)error;
    print_devices(page);
    print_kernels(page);
    print_copies(page);
    print_calls(page);
    print_gaps(page);
    return true;
}
