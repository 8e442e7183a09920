/* `shardprof show` for a trace: one screen that says where the time went. */
#include "views/trace/sections/sections.h"
#include "views/view.h"

enum {
    DEFAULT_TOP = 3
};

/* clang-format off */
static trace_section *const sections[] = {
    print_trace_overview,
    print_trace_efficiency,
    print_trace_gpus,
    print_trace_phases,
    print_trace_event_efficiency,
    print_trace_functions,
    print_trace_calls,
    print_trace_loads,
    print_trace_hosts,
    print_trace_late_ranks,
    print_trace_sites,
    print_trace_events,
    print_trace_samples,
    print_trace_gaps,
};
/* clang-format on */

static bool print_summary(struct result *result, const struct view_options *options, FILE *stream,
                          struct error *error)
{
    struct trace_summary summary;
    const struct trace_page page = {
        .screen = screen_make(stream),
        .result = result,
        .summary = &summary,
        .model = (enum pop_model)options->model,
        .top = options->top != NOT_GIVEN ? (size_t)options->top : DEFAULT_TOP,
    };
    bool ok = trace_summary_load(&summary, result, error);

    for (size_t i = 0; ok && i < COUNT_OF(sections); i++) {
        ok = sections[i](&page, error);
    }
    if (ok) {
        section_print_warnings(&page.screen, &summary.warnings);
    }
    trace_summary_free(&summary);
    return ok;
}

const struct view trace_summary_view = {
    .name = "summary",
    .summary = "where the time went",
    .kinds = FOR_TRACES,
    .flags = "top model",
    .write = print_summary,
};
