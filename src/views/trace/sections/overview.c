/* The size of the trace, its window and its findings. */
#include <math.h>

#include "base/text.h"
#include "views/trace/findings.h"
#include "views/trace/sections/sections.h"
#include "views/writers/numbers.h"

/* Ranks whose node is unknown need not have shared one. */
static bool knows_nodes(const struct trace_summary *summary)
{
    const struct rank_load *ranks = summary->ranks.items;

    return summary->ranks.count < 2 || ranks[0].host[0] != '\0';
}

static void print_shape(const struct trace_page *page)
{
    const struct trace_summary *summary = page->summary;
    const struct rates *rates = &summary->totals.rates;
    struct vector line = VECTOR_OF(char);

    text_printf(&line, "%s: ", summary->path);
    append_count(&line, summary->ranks.count, "rank");
    text_append(&line, ", ");
    append_count(&line, summary->threads.rows.count, "thread");
    text_append(&line, ", ");
    if (summary->traits & POP_DEVICES) {
        append_count(&line, summary->gpus.devices.rows.count, "GPU");
        text_append(&line, ", ");
    }
    if (knows_nodes(summary)) {
        append_count(&line, (size_t)summary->host_count, "node");
        text_append(&line, ", ");
    }
    text_printf(&line, "%s", human_duration((double)summary->duration_ns).text);
    if (!isnan(rates->ipc)) {
        text_printf(&line, "; IPC %.2f", rates->ipc);
    }
    if (!isnan(rates->gigahertz)) {
        text_printf(&line, "%s %.2f GHz", isnan(rates->ipc) ? ";" : " at", rates->gigahertz);
    }
    screen_paragraph(&page->screen, TONE_STRONG, "", text_string(&line));
    vector_free(&line);
}

static void print_window(const struct trace_page *page)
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

static void print_findings(const struct trace_page *page)
{
    struct vector sentences = VECTOR_OF(const char *);
    struct arena texts = {0};

    trace_cautions(page->summary, &sentences, &texts);
    trace_loop_cautions(page->summary, &sentences, &texts);
    size_t caution_count = sentences.count;
    trace_finding_texts(page->summary, page->model, &sentences, &texts);

    section_print_findings(&page->screen, &sentences, caution_count);

    arena_free(&texts);
    vector_free(&sentences);
}

bool print_trace_overview(const struct trace_page *page, struct error *error)
{
    (void)error;
    print_shape(page);
    print_window(page);
    print_findings(page);
    return true;
}
