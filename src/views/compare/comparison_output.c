#include "views/compare/comparison_output.h"

#include <ctype.h>
#include <math.h>

#include "base/text.h"
#include "views/writers/csv.h"
#include "views/writers/grid.h"
#include "views/writers/json.h"
#include "views/writers/numbers.h"

enum {
    DEFAULT_TOP = 20, /* for people; programs get every row */
    SHOWN_FRAMES = 4, /* of a path, in text and Markdown */
};

struct page {
    const struct comparison *comparison;
    FILE *stream;
    struct screen screen;
    bool is_markdown;
    struct vector rows;                   /* const struct change *: those that are listed */
    size_t left_out[CHANGE_STATUS_COUNT]; /* by --top */
    struct vector text;
};

static const struct change *row_at(const struct vector *rows, size_t index)
{
    return *(const struct change *const *)vector_at(rows, index);
}

static void choose_rows(struct page *page, const struct comparison_style *style)
{
    bool is_for_people = style->format == COMPARISON_AS_TEXT || page->is_markdown;
    size_t most = is_for_people && !style->includes_unchanged ? DEFAULT_TOP : SIZE_MAX;
    size_t listed[CHANGE_STATUS_COUNT] = {0};

    most = style->top != NOT_GIVEN ? (size_t)style->top : most;
    for (size_t i = 0; i < page->comparison->rows.count; i++) {
        const struct change *change = row_at(&page->comparison->rows, i);
        bool is_wanted = change->status != CHANGE_UNCHANGED || style->includes_unchanged;

        if (change->quantity.is_headline || (is_wanted && listed[change->status]++ < most)) {
            vector_append(&page->rows, &change, 1);
        } else {
            page->left_out[change->status] += is_wanted;
        }
    }
}

static const char *section_of(const struct page *page, const struct change *change)
{
    const struct changes *changes = &page->comparison->changes;

    return changes_name(changes, changes_section_of(changes, change->key.item));
}

/* For programs, a path is spelt as in folded stacks. */
static const char *whole_path(struct page *page, const struct change *change)
{
    return changes_path(&page->comparison->changes, change->key.item, ";", SIZE_MAX, &page->text);
}

static void write_csv(struct page *page)
{
    static const char *const titles[] = {"status", "section", "name",  "metric",    "unit",
                                         "old",    "new",     "delta", "delta_pct", NULL};
    struct csv csv = {.stream = page->stream};

    csv_header(&csv, titles);
    for (size_t i = 0; i < page->rows.count; i++) {
        const struct change *change = row_at(&page->rows, i);

        csv_text(&csv, change_status_name(change->status));
        csv_text(&csv, section_of(page, change));
        csv_text(&csv, whole_path(page, change));
        csv_text(&csv, change->quantity.metric);
        csv_text(&csv, change->quantity.unit);
        csv_real(&csv, change->values[SIDE_OLD]);
        csv_real(&csv, change->values[SIDE_NEW]);
        csv_real(&csv, change->delta);
        csv_real(&csv, change->percent);
        csv_end_row(&csv);
    }
}

static void write_json_row(struct page *page, const struct change *change, struct json *json)
{
    json_begin_object(json);
    json_string(json_key(json, "status"), change_status_name(change->status));
    json_string(json_key(json, "section"), section_of(page, change));
    json_string(json_key(json, "name"), whole_path(page, change));
    json_string(json_key(json, "metric"), change->quantity.metric);
    json_string(json_key(json, "unit"), change->quantity.unit);
    json_real(json_key(json, "old"), change->values[SIDE_OLD]);
    json_real(json_key(json, "new"), change->values[SIDE_NEW]);
    json_real(json_key(json, "delta"), change->delta);
    json_real(json_key(json, "delta_pct"), change->percent);
    json_end_object(json);
}

static void write_json(struct page *page)
{
    const struct comparison *comparison = page->comparison;
    struct json json = {.stream = page->stream, .line_depth = 2};

    json_begin_object(&json);
    json_string(json_key(&json, "old"), comparison->options->paths[SIDE_OLD]);
    json_string(json_key(&json, "new"), comparison->options->paths[SIDE_NEW]);
    json_real(json_key(&json, "delta_pct_thresh"), comparison->thresholds.percent);
    json_real(json_key(&json, "delta_usec_thresh"), comparison->thresholds.microseconds);

    json_begin_object(json_key(&json, "counts"));
    for (enum status status = 0; status < CHANGE_STATUS_COUNT; status++) {
        json_unsigned(json_key(&json, change_status_name(status)), comparison->counts[status]);
    }
    json_end_object(&json);

    json_begin_array(json_key(&json, "rows"));
    for (size_t i = 0; i < page->rows.count; i++) {
        write_json_row(page, row_at(&page->rows, i), &json);
    }
    json_end_array(&json);

    json_begin_array(json_key(&json, "warnings"));
    for (size_t i = 0; i < comparison->warnings.count; i++) {
        json_string(&json, *(const char **)vector_at(&comparison->warnings, i));
    }
    json_end_array(&json);
    json_end_object(&json);
    json_finish(&json);
}

static enum tone tone_of(enum status status)
{
    if (status == CHANGE_REGRESSED) {
        return TONE_BAD;
    }
    return status == CHANGE_IMPROVED ? TONE_GOOD : TONE_PLAIN;
}

static struct human spell(double value, const char *unit)
{
    return strcmp(unit, "%") == 0 ? human_percent(value / 100) : human_quantity(value, unit);
}

static void add_cells(struct page *page, struct grid *grid, const struct change *change)
{
    const char *unit = change->quantity.unit;
    const char *sign = change->delta > 0 ? "+" : change->delta < 0 ? "-" : "";

    grid_cell(grid, section_of(page, change));
    grid_cell(grid, changes_path(&page->comparison->changes, change->key.item, " > ", SHOWN_FRAMES,
                                 &page->text));
    grid_cell(grid, change->quantity.metric);
    grid_cell(grid, spell(change->values[SIDE_OLD], unit).text);
    grid_cell(grid, spell(change->values[SIDE_NEW], unit).text);
    grid_printf(grid, "%s%s", sign, spell(fabs(change->delta), unit).text);
    if (isfinite(change->percent)) {
        grid_printf(grid, fabs(change->percent) < 1e6 ? "%s%.2f%%" : "%s%.3g%%", sign,
                    fabs(change->percent));
    } else {
        grid_cell(grid, ABSENT_NUMBER);
    }
    grid_tone(grid, tone_of(change->status));
}

static struct grid make_grid(void)
{
    static const char *const titles[] = {"Old", "New", "Difference", "Percent"};
    struct grid grid = grid_make();

    grid.indent = 2;
    grid_column(&grid, "Section", GRID_TEXT);
    grid_column(&grid, "Name", GRID_NAME);
    grid_column(&grid, "Metric", GRID_NAME);
    for (size_t i = 0; i < COUNT_OF(titles); i++) {
        grid_column(&grid, titles[i], GRID_NUMBER);
    }
    return grid;
}

/* Prints the page's text as a paragraph. */
static void print_sentence(struct page *page, enum tone tone)
{
    if (page->is_markdown) {
        markdown_write(page->stream, text_string(&page->text));
        fputs("\n\n", page->stream);
    } else {
        screen_paragraph(&page->screen, tone, "", text_string(&page->text));
    }
    page->text.count = 0;
}

static void print_grid(struct page *page, struct grid *grid, const char *title, size_t left_out)
{
    int initial = toupper((unsigned char)title[0]);

    if (grid_row_count(grid) > 0 && page->is_markdown) {
        fprintf(page->stream, "### %c%s\n\n", initial, title + 1);
        grid_print_markdown(grid, page->stream);
        fputc('\n', page->stream);
    } else if (grid_row_count(grid) > 0) {
        screen_heading(&page->screen, "%c%s", initial, title + 1);
        grid_print(grid, &page->screen);
    }
    grid_free(grid);

    page->text.count = 0;
    if (left_out > 0) {
        text_printf(&page->text, "%s more %s; --top N lists N.",
                    human_count((int64_t)left_out).text, title);
        print_sentence(page, TONE_FAINT);
    }
}

/* In the order in which they were entered, which is that of the POP tree. */
static int compare_places(const void *left, const void *right)
{
    const struct change *a = *(const struct change *const *)left;
    const struct change *b = *(const struct change *const *)right;

    return (a > b) - (a < b);
}

static void print_headlines(struct page *page)
{
    struct vector rows = VECTOR_OF(const struct change *);
    struct grid grid = make_grid();

    for (size_t i = 0; i < page->rows.count; i++) {
        if (row_at(&page->rows, i)->quantity.is_headline) {
            vector_append(&rows, vector_at(&page->rows, i), 1);
        }
    }
    vector_sort(&rows, compare_places);

    grid_column(&grid, "Status", GRID_TEXT);
    for (size_t i = 0; i < rows.count; i++) {
        const struct change *change = row_at(&rows, i);
        add_cells(page, &grid, change);
        grid_cell(&grid, change_status_name(change->status));
        grid_tone(&grid, tone_of(change->status));
    }
    print_grid(page, &grid, "overall", 0);
    vector_free(&rows);
}

static void print_status(struct page *page, enum status status)
{
    struct grid grid = make_grid();

    for (size_t i = 0; i < page->rows.count; i++) {
        const struct change *change = row_at(&page->rows, i);
        if (change->status == status && !change->quantity.is_headline) {
            add_cells(page, &grid, change);
        }
    }
    print_grid(page, &grid, change_status_name(status), page->left_out[status]);
}

static void print_verdict(struct page *page)
{
    const struct comparison *comparison = page->comparison;
    const size_t *counts = comparison->counts;

    text_printf(&page->text, "%s against %s: ", comparison->options->paths[SIDE_NEW],
                comparison->options->paths[SIDE_OLD]);
    text_append(&page->text, counts[CHANGE_REGRESSED] == 0 ? "no regression" : "");
    for (enum status status = 0; status < CHANGE_STATUS_COUNT; status++) {
        if (counts[status] > 0) {
            text_printf(&page->text, "%s%s %s", status != CHANGE_REGRESSED ? ", " : "",
                        human_count((int64_t)counts[status]).text, change_status_name(status));
        }
    }
    text_append(&page->text, ".");
    print_sentence(page, counts[CHANGE_REGRESSED] > 0 ? TONE_BAD : TONE_GOOD);
}

static void print_thresholds(struct page *page)
{
    const struct thresholds *thresholds = &page->comparison->thresholds;

    text_printf(&page->text, "A change counts above %g%%", thresholds->percent);
    if (thresholds->microseconds > 0) {
        text_printf(&page->text, ", and for a time above %s too",
                    human_quantity(thresholds->microseconds, "us").text);
    }
    if (thresholds->least_share > 0) {
        text_printf(&page->text, ". What is under %g%% of the run is ignored%s",
                    100 * thresholds->least_share,
                    thresholds->least_time_share > 0 ? "" : ", unless it is a time");
    }
    text_append(&page->text, ".");
    print_sentence(page, TONE_FAINT);
}

static void write_for_people(struct page *page)
{
    const struct vector *warnings = &page->comparison->warnings;

    print_verdict(page);
    print_thresholds(page);

    /* Markdown is read far from the standard error that has them. */
    for (size_t i = 0; page->is_markdown && i < warnings->count; i++) {
        text_printf(&page->text, "Warning: %s", *(const char **)vector_at(warnings, i));
        print_sentence(page, TONE_WEAK);
    }

    print_headlines(page);
    for (enum status status = 0; status < CHANGE_STATUS_COUNT; status++) {
        print_status(page, status);
    }
}

void comparison_write(const struct comparison *comparison, const struct comparison_style *style,
                      FILE *stream)
{
    static void (*const writers[])(struct page *) = {
        [COMPARISON_AS_TEXT] = write_for_people,
        [COMPARISON_AS_CSV] = write_csv,
        [COMPARISON_AS_JSON] = write_json,
        [COMPARISON_AS_MARKDOWN] = write_for_people,
    };
    struct page page = {
        .comparison = comparison,
        .stream = stream,
        .screen = screen_make(stream),
        .is_markdown = style->format == COMPARISON_AS_MARKDOWN,
        .rows = VECTOR_OF(const struct change *),
        .text = VECTOR_OF(char),
    };

    choose_rows(&page, style);
    writers[style->format](&page);
    vector_free(&page.rows);
    vector_free(&page.text);
}
