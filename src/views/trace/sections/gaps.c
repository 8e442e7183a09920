/* What the trace lacks. */
#include "base/text.h"
#include "views/trace/findings.h"
#include "views/trace/sections/sections.h"

bool print_trace_gaps(const struct trace_page *page, struct error *error)
{
    struct vector sentences = VECTOR_OF(const char *);
    struct vector line = VECTOR_OF(char);
    struct arena texts = {0};

    (void)error;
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
    return true;
}
