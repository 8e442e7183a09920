#include "views/writers/section.h"

#include "base/text.h"
#include "tables/common_tables.h"
#include "views/writers/numbers.h"

enum {
    INDENT = 2,
    LONGEST_NAME = 60,
};

struct grid section_grid(const struct heading *headings)
{
    struct grid grid = grid_make();

    grid.indent = INDENT;
    grid.longest_name = LONGEST_NAME;
    for (; headings->title != NULL; headings++) {
        grid_column(&grid, headings->title, headings->style);
    }
    return grid;
}

void section_finish(const struct screen *screen, struct grid *grid, const char *title, size_t total)
{
    size_t shown = grid_row_count(grid);

    if (shown > 0) {
        if (shown < total) {
            screen_heading(screen, "%s (%zu of %s)", title, shown,
                           human_count((int64_t)total).text);
        } else {
            screen_heading(screen, "%s", title);
        }
        grid_print(grid, screen);
    }
    grid_free(grid);
}

void section_print_findings(const struct screen *screen, const struct vector *sentences,
                            size_t caution_count)
{
    fputc('\n', screen->stream);
    for (size_t i = 0; i < sentences->count; i++) {
        bool is_caution = i < caution_count;
        screen_paragraph(screen, is_caution ? TONE_WEAK : TONE_PLAIN, is_caution ? "! " : "- ",
                         *(const char **)vector_at(sentences, i));
    }
}

void section_print_warnings(const struct screen *screen, const struct table *warnings)
{
    const struct vector *rows = &warnings->rows;
    struct vector line = VECTOR_OF(char);

    if (rows->count > 0) {
        screen_heading(screen, "Warnings");
    }
    for (size_t i = 0; i < rows->count; i++) {
        const struct warning_row *warning = vector_at(rows, i);
        line.count = 0;
        text_append(&line, warning->message);
        if (warning->count > 1) {
            text_printf(&line, " (%s times, first at %s)", human_count(warning->count).text,
                        warning->first_place);
        } else if (warning->first_place[0] != '\0') {
            text_printf(&line, " (%s)", warning->first_place);
        }
        screen_paragraph(screen, TONE_WEAK, "  ! ", text_string(&line));
    }
    vector_free(&line);
}

void append_count(struct vector *line, size_t count, const char *noun)
{
    text_printf(line, "%s %s%s", human_count((int64_t)count).text, noun, plural((int64_t)count));
}
