/* Any table as CSV or JSON, with every digit. */
#include "views/selection.h"
#include "views/writers/csv.h"
#include "views/writers/json.h"

#define TABLE_FLAGS "table rank run where sort reverse top"

struct exporter {
    struct selection selection;
    struct csv csv;
    struct json json;
};

static void write_csv_row(void *context, int32_t rank, const void *row)
{
    struct exporter *exporter = context;
    const struct table_spec *spec = exporter->selection.spec;

    if (spec->is_per_rank) {
        csv_integer(&exporter->csv, rank);
    }
    for (size_t i = 0; i < spec->column_count; i++) {
        csv_cell(&exporter->csv, &spec->columns[i], row);
    }
    csv_end_row(&exporter->csv);
}

static bool write_csv(struct result *result, const struct view_options *options, FILE *stream,
                      struct error *error)
{
    struct exporter exporter = {.csv = {.stream = stream}};

    if (!selection_make(&exporter.selection, result, options, error)) {
        return false;
    }

    const struct table_spec *spec = exporter.selection.spec;
    if (spec->is_per_rank) {
        csv_text(&exporter.csv, "rank");
    }
    for (size_t i = 0; i < spec->column_count; i++) {
        csv_text(&exporter.csv, spec->columns[i].name);
    }
    csv_end_row(&exporter.csv);

    bool ok = selection_scan(&exporter.selection, write_csv_row, &exporter, error);
    selection_free(&exporter.selection);
    return ok;
}

static void write_json_row(void *context, int32_t rank, const void *row)
{
    struct exporter *exporter = context;
    struct json *json = &exporter->json;

    json_begin_object(json);
    if (exporter->selection.spec->is_per_rank) {
        json_integer(json_key(json, "rank"), rank);
    }
    json_members(json, exporter->selection.spec, row);
    json_end_object(json);
}

/* After a failure the array stays open, so that no program takes the part for the whole. */
static bool write_json(struct result *result, const struct view_options *options, FILE *stream,
                       struct error *error)
{
    struct exporter exporter = {.json = {.stream = stream, .line_depth = 1}};

    if (!selection_make(&exporter.selection, result, options, error)) {
        return false;
    }

    json_begin_array(&exporter.json);
    bool ok = selection_scan(&exporter.selection, write_json_row, &exporter, error);
    if (ok) {
        json_end_array(&exporter.json);
        json_finish(&exporter.json);
    }
    selection_free(&exporter.selection);
    return ok;
}

const struct view csv_view = {
    .name = "csv",
    .summary = "a table, with a header line",
    .kinds = FOR_ALL,
    .flags = TABLE_FLAGS,
    .write = write_csv,
};

const struct view json_view = {
    .name = "json",
    .summary = "a table, as an array with an object for each row",
    .kinds = FOR_ALL,
    .flags = TABLE_FLAGS,
    .write = write_json,
};
