/* A call tree as CSV or JSON: a row for each node, and a column for each metric of each group. */
#include "views/export/tree_export.h"
#include "views/writers/csv.h"

/* The columns of /nodes come first. */
static bool write_csv(const struct tree_export *export, FILE *stream, struct error *error)
{
    struct csv csv = {.stream = stream};

    (void)error;
    for (size_t i = 0; i < nodes_table.column_count; i++) {
        csv_text(&csv, nodes_table.columns[i].name);
    }
    for (size_t i = 0; i < export->columns.count; i++) {
        csv_text(&csv, export_column(export, i)->title);
    }
    csv_end_row(&csv);

    for (size_t place = 0; place < export->order.count; place++) {
        const struct node_row *node = profile_node(&export->profile, export_node(export, place));

        for (size_t i = 0; i < nodes_table.column_count; i++) {
            csv_cell(&csv, &nodes_table.columns[i], node);
        }
        for (size_t i = 0; i < export->columns.count; i++) {
            csv_real(&csv,
                     pivot_value(&export->pivot, node->node, export_column(export, i)->source));
        }
        csv_end_row(&csv);
    }
    return true;
}

static bool write_json(const struct tree_export *export, FILE *stream, struct error *error)
{
    struct json json = {.stream = stream, .line_depth = 1};

    (void)error;
    json_begin_array(&json);
    for (size_t place = 0; place < export->order.count; place++) {
        int32_t node = export_node(export, place);

        json_begin_object(&json);
        json_members(&json, &nodes_table, profile_node(&export->profile, node));
        json_begin_object(json_key(&json, "values"));
        for (size_t i = 0; i < export->columns.count; i++) {
            const struct export_column *column = export_column(export, i);
            json_real(json_key(&json, column->title),
                      pivot_value(&export->pivot, node, column->source));
        }
        json_end_object(&json);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_finish(&json);
    return true;
}

static bool write_csv_view(struct result *result, const struct view_options *options, FILE *stream,
                           struct error *error)
{
    return export_tree(result, options, ALL_METRICS, write_csv, stream, error);
}

static bool write_json_view(struct result *result, const struct view_options *options, FILE *stream,
                            struct error *error)
{
    return export_tree(result, options, ALL_METRICS, write_json, stream, error);
}

const struct view tree_csv_view = {
    .name = "csv",
    .summary = "a call tree, with a line for each node",
    .kinds = FOR_PROFILES,
    .flags = TREE_EXPORT_FLAGS " per-rank",
    .write = write_csv_view,
};

const struct view tree_json_view = {
    .name = "json",
    .summary = "a call tree, with an object for each node",
    .kinds = FOR_PROFILES,
    .flags = TREE_EXPORT_FLAGS " per-rank",
    .write = write_json_view,
};
