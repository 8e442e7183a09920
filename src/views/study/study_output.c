#include "views/study/study_output.h"

#include <math.h>

#include "base/integers.h"
#include "base/text.h"
#include "views/study/findings.h"
#include "views/writers/csv.h"
#include "views/writers/numbers.h"
#include "views/writers/section.h"

enum {
    LONGEST_NAME = 80,
    DEFAULT_TOP = 10, /* for people; programs get every region */
};

struct page {
    const struct study *study;
    FILE *stream;
    struct screen screen;
    bool is_markdown;
    size_t count; /* of the regions that are listed */
    struct vector text;
    struct arena texts;
};

static const struct column point_columns[] = {
    COLUMN(study_point, mean, "", ""),    COLUMN(study_point, stddev, "", ""),
    COLUMN(study_point, min, "", ""),     COLUMN(study_point, max, "", ""),
    COLUMN(study_point, speedup, "", ""), COLUMN(study_point, efficiency, "", ""),
    COLUMN(study_point, lost, "", ""),
};

static double size_at(const struct study *study, size_t index)
{
    return timings_size(&study->timings, index)->size;
}

/* For programs, a path is spelt as in folded stacks. */
static const char *whole_path(struct page *page, const struct study_region *region)
{
    return region->item == WHOLE_RUN ? "total"
                                     : label_tree_path(&page->study->timings.items, region->item,
                                                       ";", SIZE_MAX, &page->text);
}

static void write_csv_rows(struct page *page, const struct study_region *region, struct csv *csv)
{
    const struct study *study = page->study;

    for (size_t size = 0; size <= study_largest(study); size++) {
        struct study_point point = study_point(study, region->item, size);

        csv_text(csv, region->item == WHOLE_RUN ? "run" : "node");
        csv_text(csv, whole_path(page, region));
        csv_text(csv, study->timings.name);
        csv_text(csv, study->timings.unit);
        csv_real(csv, size_at(study, size));
        csv_unsigned(csv, point.run_count);
        for (size_t i = 0; i < COUNT_OF(point_columns); i++) {
            csv_cell(csv, &point_columns[i], &point);
        }
        csv_text(csv, study_formula(study, region, &page->text));
        csv_real(csv, study_error(study, region));
        csv_real(csv, region->predicted);
        csv_real(csv, region->predicted / study->total.predicted);
        csv_end_row(csv);
    }
}

static void write_csv(struct page *page)
{
    static const char *const titles[] = {"section",
                                         "name",
                                         "metric",
                                         "unit",
                                         "size",
                                         "runs",
                                         "mean",
                                         "stddev",
                                         "min",
                                         "max",
                                         "speedup",
                                         "efficiency",
                                         "lost",
                                         "model",
                                         "left_out_error",
                                         "predicted",
                                         "predicted_share",
                                         NULL};
    struct csv csv = {.stream = page->stream};

    csv_header(&csv, titles);
    write_csv_rows(page, &page->study->total, &csv);
    for (size_t i = 0; i < page->count; i++) {
        write_csv_rows(page, vector_at(&page->study->regions, i), &csv);
    }
}

void study_write_figures(const struct study *study, const struct study_region *region,
                         struct json *json)
{
    struct vector text = VECTOR_OF(char);
    const char *formula = study_formula(study, region, &text);

    json_string(json_key(json, "model"), formula[0] != '\0' ? formula : NULL);
    json_real(json_key(json, "left_out_error"), study_error(study, region));
    json_real(json_key(json, "predicted"), region->predicted);
    json_real(json_key(json, "predicted_share"), region->predicted / study->total.predicted);
    vector_free(&text);

    json_begin_array(json_key(json, "sizes"));
    for (size_t size = 0; size <= study_largest(study); size++) {
        struct study_point point = study_point(study, region->item, size);

        json_begin_object(json);
        json_real(json_key(json, "size"), size_at(study, size));
        json_unsigned(json_key(json, "runs"), point.run_count);
        for (size_t i = 0; i < COUNT_OF(point_columns); i++) {
            json_cell(json_key(json, point_columns[i].name), &point_columns[i], &point);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_json_region(struct page *page, const struct study_region *region,
                              struct json *json)
{
    json_begin_object(json);
    json_string(json_key(json, "name"), whole_path(page, region));
    study_write_figures(page->study, region, json);
    json_end_object(json);
}

static void write_json(struct page *page)
{
    const struct study *study = page->study;
    const struct timings *timings = &study->timings;
    struct json json = {.stream = page->stream, .line_depth = 2};
    struct vector warnings = VECTOR_OF(const char *);

    json_begin_object(&json);
    json_string(json_key(&json, "by"), timings->key);
    json_string(json_key(&json, "scaling"), study->is_weak ? "weak" : "strong");
    json_string(json_key(&json, "metric"), timings->name);
    json_string(json_key(&json, "unit"), timings->unit);
    json_string(json_key(&json, "per"), timings->per);
    json_boolean(json_key(&json, "inclusive"), timings->is_inclusive);
    json_real(json_key(&json, "predict"), study->predict > 0 ? study->predict : NAN);

    vector_append(&warnings, timings->warnings.items, timings->warnings.count);
    study_cautions(study, &warnings, &page->texts);
    json_begin_array(json_key(&json, "warnings"));
    for (size_t i = 0; i < warnings.count; i++) {
        json_string(&json, *(const char **)vector_at(&warnings, i));
    }
    json_end_array(&json);
    vector_free(&warnings);

    write_json_region(page, &study->total, json_key(&json, "total"));
    json_begin_array(json_key(&json, "regions"));
    for (size_t i = 0; i < page->count; i++) {
        write_json_region(page, vector_at(&study->regions, i), &json);
    }
    json_end_array(&json);
    json_end_object(&json);
    json_finish(&json);
}

static struct human spell(const struct page *page, double value)
{
    return measure_spell(&(struct measure){.unit = page->study->timings.unit}, value);
}

static void add_mean(const struct page *page, struct grid *grid, struct study_point point)
{
    if (point.stddev >= 0 && point.mean > 0) {
        grid_printf(grid, "%s +-%.0f%%", spell(page, point.mean).text,
                    100 * point.stddev / point.mean);
    } else {
        grid_cell(grid, spell(page, point.mean).text);
    }
}

static void add_scalability(const struct page *page, struct grid *grid, struct study_point point)
{
    if (isnan(point.speedup)) {
        grid_cell(grid, ABSENT_NUMBER);
    } else {
        grid_printf(grid, "%.2f", point.speedup);
    }
    grid_cell(grid, human_percent(point.efficiency).text);
    grid_cell(grid, spell(page, point.lost).text);
}

static void add_scalability_columns(struct grid *grid)
{
    grid_column(grid, "speed-up", GRID_NUMBER);
    grid_column(grid, "efficiency", GRID_NUMBER);
    grid_column(grid, "lost", GRID_NUMBER);
}

static void print_grid(struct page *page, struct grid *grid, const char *title, size_t total)
{
    if (!page->is_markdown) {
        grid->longest_name = LONGEST_NAME;
        section_finish(&page->screen, grid, title, total);
        return;
    }
    fputs("\n### ", page->stream);
    markdown_write(page->stream, title);
    fputs("\n\n", page->stream);
    grid_print_markdown(grid, page->stream);
    grid_free(grid);
}

static void print_total(struct page *page)
{
    const struct study *study = page->study;
    struct grid grid = section_grid((const struct heading[]){
        {study->timings.key, GRID_NUMBER}, {"runs", GRID_NUMBER}, {"total", GRID_NUMBER}, {0}});

    add_scalability_columns(&grid);
    for (size_t size = 0; size <= study_largest(study); size++) {
        struct study_point point = study_point(study, WHOLE_RUN, size);

        grid_cell(&grid, exact_real(size_at(study, size)).text);
        grid_cell(&grid, human_count((int64_t)timings_size(&study->timings, size)->run_count).text);
        add_mean(page, &grid, point);
        add_scalability(page, &grid, point);
    }
    print_grid(page, &grid, "The whole run", study->timings.sizes.count);
}

static void print_losses(struct page *page)
{
    const struct study *study = page->study;
    size_t largest = study_largest(study);
    struct grid grid = section_grid((const struct heading[]){{0}});

    for (size_t size = 0; size <= largest; size++) {
        grid_column(&grid, exact_real(size_at(study, size)).text, GRID_NUMBER);
    }
    add_scalability_columns(&grid);
    grid_column(&grid, "region", GRID_NAME);

    for (size_t i = 0; i < page->count; i++) {
        const struct study_region *region = vector_at(&study->regions, i);

        for (size_t size = 0; size <= largest; size++) {
            add_mean(page, &grid, study_point(study, region->item, size));
        }
        add_scalability(page, &grid, study_point(study, region->item, largest));
        grid_cell(&grid, study_short_path(study, region, &page->text));
    }
    print_grid(page, &grid,
               arena_format(&page->texts, "Regions, by %s at %s=%s",
                            study->timings.is_ratio ? "their change" : "what they lose",
                            study->timings.key, exact_real(size_at(study, largest)).text),
               study->regions.count);
}

static void print_growth(struct page *page)
{
    const struct study *study = page->study;
    const char *unit = study->timings.unit;
    struct grid grid = section_grid((const struct heading[]){{0}});

    if (study->predict > 0) {
        grid_column(&grid, arena_format(&page->texts, "at %s", exact_real(study->predict).text),
                    GRID_NUMBER);
        grid_column(&grid, "share", GRID_NUMBER);
    }
    grid_column(&grid,
                arena_format(&page->texts, "error at %s",
                             exact_real(size_at(study, study_largest(study))).text),
                GRID_NUMBER);
    grid_column(&grid, unit[0] != '\0' ? arena_format(&page->texts, "model (%s)", unit) : "model",
                GRID_TEXT);
    grid_column(&grid, "region", GRID_NAME);

    for (size_t i = 0; i < page->count; i++) {
        const struct study_region *region =
            *(const struct study_region **)vector_at(&study->dominant, i);

        if (study->predict > 0) {
            grid_cell(&grid, spell(page, region->predicted).text);
            grid_cell(&grid, human_percent(region->predicted / study->total.predicted).text);
        }
        grid_cell(&grid, human_percent(study_error(study, region)).text);
        grid_cell(&grid, study_formula(study, region, &page->text));
        grid_cell(&grid, study_short_path(study, region, &page->text));
    }
    print_grid(page, &grid, arena_format(&page->texts, "Growth, with p for %s", study->timings.key),
               study->regions.count);
}

static void write_for_people(struct page *page)
{
    const struct study *study = page->study;
    const char *caption = study_caption(study, &page->texts);
    struct vector sentences = VECTOR_OF(const char *);

    study_cautions(study, &sentences, &page->texts);
    size_t caution_count = sentences.count;
    study_findings(study, &sentences, &page->texts);

    if (page->is_markdown) {
        markdown_write(page->stream, caption);
        fputs("\n\n", page->stream);
        for (size_t i = 0; i < sentences.count; i++) {
            fputs("- ", page->stream);
            markdown_write(page->stream, *(const char **)vector_at(&sentences, i));
            fputc('\n', page->stream);
        }
    } else {
        screen_paragraph(&page->screen, TONE_STRONG, "", caption);
        section_print_findings(&page->screen, &sentences, caution_count);
    }
    vector_free(&sentences);

    if (study->timings.has_total) {
        print_total(page);
    }
    print_losses(page);
    if (study->is_fitted) {
        print_growth(page);
    }
}

void study_write(const struct study *study, enum scaling_format format, int64_t top, FILE *stream)
{
    struct page page = {
        .study = study,
        .stream = stream,
        .screen = screen_make(stream),
        .is_markdown = format == SCALING_AS_MARKDOWN,
        .text = VECTOR_OF(char),
    };
    bool is_for_people = format == SCALING_AS_TEXT || page.is_markdown;
    size_t most = is_for_people ? DEFAULT_TOP : SIZE_MAX;

    page.count = smaller(top != NOT_GIVEN ? (size_t)top : most, study->regions.count);
    if (is_for_people) {
        write_for_people(&page);
    } else if (format == SCALING_AS_JSON) {
        write_json(&page);
    } else {
        write_csv(&page);
    }
    vector_free(&page.text);
    arena_free(&page.texts);
}
