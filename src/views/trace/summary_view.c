/* `shardprof show` for a trace: one screen that says where the time went. */
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "views/writers/grid.h"
#include "views/writers/numbers.h"
#include "views/trace/findings.h"
#include "views/trace/sections/sections.h"
#include "views/view.h"

enum {
    DEFAULT_TOP = 3,
    BAR_WIDTH = 10,
};

static void print_shape(const struct page *page)
{
    const struct trace_summary *summary = page->summary;
    const struct trace_totals *totals = &summary->totals;
    struct vector line = VECTOR_OF(char);

    text_printf(&line, "%s: ", summary->path);
    append_count(&line, summary->ranks.count, "rank");
    text_append(&line, ", ");
    append_count(&line, summary->threads.rows.count, "thread");
    text_append(&line, ", ");
    append_count(&line, (size_t)summary->host_count, "node");
    text_printf(&line, ", %s", human_duration((double)summary->duration_ns).text);
    if (totals->instructions > 0 && totals->cycles > 0 && totals->useful_ns > 0) {
        text_printf(&line, "; IPC %.2f at %.2f GHz", totals->instructions / totals->cycles,
                    totals->cycles / totals->useful_ns);
    }
    screen_paragraph(&page->screen, TONE_STRONG, "", text_string(&line));
    vector_free(&line);
}

static void print_window(const struct page *page)
{
    const struct trace_summary *summary = page->summary;
    const struct vector *spans = &summary->windows.rows;
    struct vector line = VECTOR_OF(char);

    if (summary->window[0] == '\0') {
        return;
    }

    text_printf(&line, "Window (%s): all figures are for %s", summary->window,
                human_duration((double)summary->analysed_ns).text);
    if (spans->count > 1) {
        text_printf(&line, " in %zu spans", spans->count);
    }
    if (spans->count > 0) {
        const struct window_row *first = spans->items;
        const struct window_row *last = vector_last(spans);
        text_printf(&line, ", from %s to %s", human_duration((double)first->start_ns).text,
                    human_duration((double)last->end_ns).text);
    }
    screen_paragraph(&page->screen, TONE_PLAIN, "", text_string(&line));
    vector_free(&line);
}

static void print_findings(const struct page *page, enum pop_model model)
{
    struct vector sentences = VECTOR_OF(const char *);
    struct arena texts = {0};

    trace_cautions(page->summary, &sentences, &texts);
    size_t caution_count = sentences.count;
    trace_findings(page->summary, model, &sentences, &texts);

    section_print_findings(&page->screen, &sentences, caution_count);

    arena_free(&texts);
    vector_free(&sentences);
}

static void add_factor(struct grid *grid, const struct pop_factor *factor, double value)
{
    static const char full[BAR_WIDTH + 1] = "##########";
    static const char empty[BAR_WIDTH + 1] = "..........";
    int length = (int)lround(BAR_WIDTH * fmin(fmax(value, 0), 1));

    grid_printf(grid, "%*s%s", 2 * factor->depth, "", factor->label);
    grid_cell(grid, human_percent(value).text);
    grid_tone(grid, pop_tone(value));
    grid_printf(grid, "%.*s%.*s", length, full, isnan(value) ? 0 : BAR_WIDTH - length, empty);
    grid_tone(grid, pop_tone(value));
}

static void print_tree(const struct page *page, enum pop_model model)
{
    const struct trace_summary *summary = page->summary;
    bool has_mpi = trace_costliest_mpi_call(summary) != NULL;

    if (summary->totals.useful_ns == 0) {
        return;
    }

    struct grid grid = section_grid(
        (const struct heading[]){{"", GRID_TEXT}, {"", GRID_NUMBER}, {"", GRID_TEXT}, {0}});
    for (const struct pop_factor *factor = pop_tree(model, trace_has_regions(summary));
         factor->metric != NULL; factor++) {
        if (has_mpi || !pop_needs_replay(factor)) {
            add_factor(&grid, factor, trace_efficiency(summary, model, factor->metric));
        }
    }

    if (has_mpi && summary->ideal_duration_ns >= 0) {
        screen_heading(&page->screen, "POP efficiency (%s model; %s on an ideal network)",
                       pop_model_name(model),
                       human_duration((double)summary->ideal_duration_ns).text);
    } else {
        screen_heading(&page->screen, "POP efficiency (%s model)", pop_model_name(model));
    }
    grid_print(&grid, &page->screen);
    grid_free(&grid);
}

static void print_gaps(const struct page *page)
{
    struct vector sentences = VECTOR_OF(const char *);
    struct vector line = VECTOR_OF(char);
    struct arena texts = {0};

    trace_gaps(page->summary, &sentences, &texts);
    for (size_t i = 0; i < sentences.count; i++) {
        text_printf(&line, "%s%s", i > 0 ? " " : "", *(const char **)vector_at(&sentences, i));
    }
    if (line.count > 0) {
        screen_heading(&page->screen, "What the trace lacks");
        screen_paragraph(&page->screen, TONE_PLAIN, "  ", text_string(&line));
    }
    arena_free(&texts);
    vector_free(&line);
    vector_free(&sentences);
}

static bool print_summary(struct result *result, const struct view_options *options, FILE *stream,
                          struct error *error)
{
    enum pop_model model = (enum pop_model)options->model;
    struct trace_summary summary;
    struct page page = {
        .screen = screen_make(stream),
        .summary = &summary,
        .top = options->top != NOT_GIVEN ? (size_t)options->top : DEFAULT_TOP,
    };
    bool ok = trace_summary_load(&summary, result, error);

    if (ok) {
        print_shape(&page);
        print_window(&page);
        print_findings(&page, model);
        print_tree(&page, model);
        print_sections(&page);
        print_gaps(&page);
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
