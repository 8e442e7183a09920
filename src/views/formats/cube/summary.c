#include "views/formats/cube/summary.h"

#include <inttypes.h>
#include <math.h>

#include "tables/cube_tables.h"
#include "views/formats/cube/runs.h"
#include "views/trace/findings.h"
#include "views/trace/sections/sections.h"
#include "views/trace/verdict.h"
#include "views/writers/numbers.h"

struct listing {
    const struct profile_page *page;
    struct grid grid;
    size_t run_count;
};

static bool refuse_flags(const struct profile *profile, const struct view_options *options,
                         struct error *error)
{
    return !options->has_model ||
           FAIL_USAGE(error, "--model applies to traces and Cube profiles, and %s holds neither",
                      result_path(profile->result));
}

static void add_gaps(const struct trace_summary *summary, struct vector *sentences)
{
    const struct rates *rates = &summary->totals.rates;

    if (summary->traits & POP_MPI) {
        *(const char **)vector_push(sentences) =
            "No serialisation or transfer efficiency: they need the order of the calls, which only "
            "a trace has.";
    }
    if (isnan(rates->instructions) || isnan(rates->cycles)) {
        *(const char **)vector_push(sentences) =
            "No IPC: it needs the counters PAPI_TOT_INS and PAPI_TOT_CYC on every thread.";
    }
}

static void print_run(const struct profile_page *page, const struct trace_summary *summary)
{
    const struct rates *rates = &summary->totals.rates;
    struct trace_page trace_page = {
        .screen = page->screen, .summary = summary, .model = (enum pop_model)page->options->model};
    struct vector sentences = VECTOR_OF(const char *);
    struct arena texts = {0};
    struct error unused;

    trace_cautions(summary, &sentences, &texts);
    size_t caution_count = sentences.count;
    *(const char **)vector_push(&sentences) =
        trace_has_efficiency(summary) ? trace_verdict(summary, trace_page.model, &texts).text
                                      : "No thread has useful time, so there is no efficiency.";
    if (!isnan(rates->ipc)) {
        *(const char **)vector_push(&sentences) =
            arena_format(&texts, "The IPC of the useful time is %.2f.", rates->ipc);
    }
    add_gaps(summary, &sentences);

    print_trace_efficiency(&trace_page, &unused);
    section_print_findings(&page->screen, &sentences, caution_count);
    arena_free(&texts);
    vector_free(&sentences);
}

static void list_run(struct listing *listing, int32_t run, const struct trace_summary *summary)
{
    static const char *const factors[] = {"parallel_efficiency", "load_balance",
                                          "communication_efficiency"};
    enum pop_model model = (enum pop_model)listing->page->options->model;
    struct grid *grid = &listing->grid;

    grid_printf(grid, "%" PRId32, run);
    grid_printf(grid, "%zu", summary->ranks.count);
    grid_printf(grid, "%zu", summary->threads.rows.count);
    grid_cell(grid, human_duration(trace_runtime_ns(summary, model)).text);
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        add_efficiency_cell(grid, trace_efficiency(summary, model, factors[i]));
    }
    grid_cell(grid, summary->path);
}

static void visit_run(void *context, int32_t run, struct trace_summary *summary)
{
    struct listing *listing = context;
    const struct subset *subset = listing->page->tree->subset;

    if (subset_has_run(subset, run) && subset->run_count == 1) {
        print_run(listing->page, summary);
    } else if (subset_has_run(subset, run) && listing->run_count++ < listing->page->top) {
        list_run(listing, run, summary);
    }
    trace_summary_free(summary);
}

/* The efficiencies are those of whole runs, so a page for one rank has none. */
static bool print_sections(const struct profile_page *page, struct error *error)
{
    static const struct heading headings[] = {
        {"run", GRID_NUMBER},           {"ranks", GRID_NUMBER},    {"threads", GRID_NUMBER},
        {"runtime", GRID_NUMBER},       {"parallel", GRID_NUMBER}, {"load balance", GRID_NUMBER},
        {"communication", GRID_NUMBER}, {"path", GRID_TEXT},       {0},
    };
    const struct subset *subset = page->tree->subset;
    struct listing listing = {page, section_grid(headings), 0};
    bool ok =
        subset->rank != NO_RANK || cube_scan_runs(subset->profile, visit_run, &listing, error);

    section_finish(&page->screen, &listing.grid, "POP efficiency of each run", listing.run_count);
    if (listing.run_count > 0) {
        screen_paragraph(&page->screen, TONE_PLAIN, "  ",
                         "'--run N' shows all factors of one, and 'shardprof scaling' compares "
                         "them.");
    }
    return ok;
}

const struct format_hooks cube_hooks = {
    .format = CUBE_FORMAT,
    .refuse_flags = refuse_flags,
    .print_sections = print_sections,
};
