#include "views/compare/comparison_output.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "views/compare/junit.h"
#include "views/compare/wording.h"
#include "views/writers/csv.h"
#include "views/writers/grid.h"
#include "views/writers/json.h"
#include "views/writers/numbers.h"

enum {
    DEFAULT_TOP = 20, /* for people; programs get every row */
    SHOWN_NOISE = 5,  /* of the changes that may be noise */
    SHOWN_FRAMES = 4, /* of a path, in text and Markdown */
};

struct page {
    const struct comparison *comparison;
    FILE *stream;
    struct screen screen;
    bool is_markdown;
    bool lists_unchanged;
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
        bool is_test = style->format == COMPARISON_AS_JUNIT && change->is_large &&
                       change->quantity.direction != NO_DIRECTION;
        bool is_wanted = change->status != CHANGE_UNCHANGED || style->includes_unchanged || is_test;

        if (change->quantity.is_headline || (is_wanted && listed[change->status]++ < most)) {
            vector_append(&page->rows, &change, 1);
        } else {
            page->left_out[change->status] += is_wanted;
        }
    }
}

static const char *section_of(const struct page *page, const struct change *change)
{
    const struct label_tree *items = &page->comparison->changes.items;

    return label_tree_name(items, label_tree_root(items, change->key.item));
}

/* For programs, a path is spelt as in folded stacks. */
static const char *whole_path(struct page *page, const struct change *change)
{
    return label_tree_path(&page->comparison->changes.items, change->key.item, ";", SIZE_MAX,
                           &page->text);
}

static void write_csv(struct page *page)
{
    static const char *const titles[] = {
        "status",    "section",  "name",     "metric",    "unit",       "old",     "new",   "delta",
        "delta_pct", "old_runs", "new_runs", "delta_low", "delta_high", "p_value", "group", NULL};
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
        csv_unsigned(&csv, change_run_count(change, SIDE_OLD));
        csv_unsigned(&csv, change_run_count(change, SIDE_NEW));
        csv_real(&csv, change->delta - change->margin);
        csv_real(&csv, change->delta + change->margin);
        csv_real(&csv, change->p_value);
        csv_text(&csv, change->quantity.group != NULL ? change->quantity.group : "");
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
    json_unsigned(json_key(json, "old_runs"), change_run_count(change, SIDE_OLD));
    json_unsigned(json_key(json, "new_runs"), change_run_count(change, SIDE_NEW));
    json_real(json_key(json, "delta_low"), change->delta - change->margin);
    json_real(json_key(json, "delta_high"), change->delta + change->margin);
    json_real(json_key(json, "p_value"), change->p_value);
    json_string(json_key(json, "group"), change->quantity.group);
    json_end_object(json);
}

static void write_json(struct page *page)
{
    const struct comparison *comparison = page->comparison;
    struct json json = {.stream = page->stream, .line_depth = 2};

    json_begin_object(&json);
    json_string(json_key(&json, "old"), comparison->paths[SIDE_OLD]);
    json_string(json_key(&json, "new"), comparison->paths[SIDE_NEW]);
    json_real(json_key(&json, "delta_pct_thresh"), comparison->thresholds.percent);
    json_real(json_key(&json, "delta_usec_thresh"), comparison->thresholds.microseconds);
    json_real(json_key(&json, "confidence"), comparison->options->confidence);
    json_boolean(json_key(&json, "noise_judged"), comparison->tested_count > 0);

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

static void write_junit(struct page *page)
{
    junit_write(page->comparison, &page->rows, page->stream);
}

static enum tone tone_of(enum status status)
{
    if (status == CHANGE_REGRESSED) {
        return TONE_BAD;
    }
    return status == CHANGE_IMPROVED ? TONE_GOOD : TONE_PLAIN;
}

static void add_noise(struct page *page, struct grid *grid, const struct change *change)
{
    page->text.count = 0;
    if (isnan(change->margin)) {
        text_append(&page->text, ABSENT_NUMBER);
    } else {
        append_interval(&page->text, change);
    }
    grid_cell(grid, text_string(&page->text));
    grid_printf(grid, "%" PRIu64 ", %" PRIu64, change_run_count(change, SIDE_OLD),
                change_run_count(change, SIDE_NEW));
}

static void add_cells(struct page *page, struct grid *grid, const struct change *change)
{
    const char *unit = change->quantity.unit;

    if (page->comparison->options->group_by.count > 0) {
        grid_cell(grid, change->quantity.group);
    }
    grid_cell(grid, section_of(page, change));
    grid_cell(grid, label_tree_caption(&page->comparison->changes.items, change->key.item,
                                       SHOWN_FRAMES, &page->text));
    grid_cell(grid, change->quantity.metric);
    grid_cell(grid, spell_value(change->values[SIDE_OLD], unit).text);
    grid_cell(grid, spell_value(change->values[SIDE_NEW], unit).text);
    grid_cell(grid, spell_difference(change->delta, unit).text);
    grid_cell(grid, spell_percent(change->percent).text);
    grid_tone(grid, tone_of(change->status));
    if (page->comparison->tested_count > 0) {
        add_noise(page, grid, change);
    }
}

static struct grid make_grid(const struct page *page)
{
    static const char *const titles[] = {"Old", "New", "Difference", "Percent"};
    struct grid grid = grid_make();

    grid.indent = 2;
    if (page->comparison->options->group_by.count > 0) {
        grid_column(&grid, "Group", GRID_NAME);
    }
    grid_column(&grid, "Section", GRID_TEXT);
    grid_column(&grid, "Name", GRID_NAME);
    grid_column(&grid, "Metric", GRID_NAME);
    for (size_t i = 0; i < COUNT_OF(titles); i++) {
        grid_column(&grid, titles[i], GRID_NUMBER);
    }
    if (page->comparison->tested_count > 0) {
        grid_column(&grid, "Interval", GRID_NUMBER);
        grid_column(&grid, "Runs", GRID_NUMBER);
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
    struct grid grid = make_grid(page);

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
        grid_cell(&grid,
                  change->is_noise ? "within the noise" : change_status_words(change->status));
        grid_tone(&grid, tone_of(change->status));
    }
    print_grid(page, &grid, "overall", 0);
    vector_free(&rows);
}

static void print_status(struct page *page, enum status status)
{
    struct grid grid = make_grid(page);

    for (size_t i = 0; i < page->rows.count; i++) {
        const struct change *change = row_at(&page->rows, i);
        if (change->status == status && !change->quantity.is_headline) {
            add_cells(page, &grid, change);
        }
    }
    print_grid(page, &grid, change_status_words(status), page->left_out[status]);
}

/* A gate that passes on noisy runs should show what it could not tell. */
static void print_noise(struct page *page)
{
    struct grid grid = make_grid(page);
    size_t count = 0;

    for (size_t i = 0; i < page->comparison->rows.count; i++) {
        const struct change *change = row_at(&page->comparison->rows, i);

        if (change->is_noise && !change->quantity.is_headline &&
            change->quantity.direction != NO_DIRECTION && count++ < SHOWN_NOISE) {
            add_cells(page, &grid, change);
        }
    }
    print_grid(page, &grid, "past the thresholds, but within the noise", 0);
    if (count > SHOWN_NOISE) {
        text_printf(&page->text, "%s more such; --include-unchanged lists all.",
                    human_count((int64_t)count - SHOWN_NOISE).text);
        print_sentence(page, TONE_FAINT);
    }
}

static void write_for_people(struct page *page)
{
    const struct vector *warnings = &page->comparison->warnings;

    append_verdict(&page->text, page->comparison);
    print_sentence(page, page->comparison->counts[CHANGE_REGRESSED] > 0 ? TONE_BAD : TONE_GOOD);
    append_thresholds(&page->text, page->comparison);
    print_sentence(page, TONE_FAINT);
    append_noise_rule(&page->text, page->comparison);
    print_sentence(page, TONE_FAINT);

    /* Markdown is read far from the standard error that has them. */
    for (size_t i = 0; page->is_markdown && i < warnings->count; i++) {
        text_printf(&page->text, "Warning: %s", *(const char **)vector_at(warnings, i));
        print_sentence(page, TONE_WEAK);
    }

    for (size_t i = 0; i < page->comparison->notes.count; i++) {
        text_append(&page->text, *(const char **)vector_at(&page->comparison->notes, i));
        print_sentence(page, TONE_PLAIN);
    }

    print_headlines(page);
    for (enum status status = 0; status < CHANGE_STATUS_COUNT; status++) {
        print_status(page, status);
    }
    if (!page->lists_unchanged) {
        print_noise(page);
    }
}

void comparison_write(const struct comparison *comparison, const struct comparison_style *style,
                      FILE *stream)
{
    static void (*const writers[])(struct page *) = {
        [COMPARISON_AS_TEXT] = write_for_people, [COMPARISON_AS_CSV] = write_csv,
        [COMPARISON_AS_JSON] = write_json,       [COMPARISON_AS_MARKDOWN] = write_for_people,
        [COMPARISON_AS_JUNIT] = write_junit,
    };
    struct page page = {
        .comparison = comparison,
        .stream = stream,
        .screen = screen_make(stream),
        .is_markdown = style->format == COMPARISON_AS_MARKDOWN,
        .lists_unchanged = style->includes_unchanged,
        .rows = VECTOR_OF(const struct change *),
        .text = VECTOR_OF(char),
    };

    choose_rows(&page, style);
    writers[style->format](&page);
    vector_free(&page.rows);
    vector_free(&page.text);
}
