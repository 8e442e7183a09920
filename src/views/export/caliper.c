/* Caliper's json-split: a row for each rank and node. One rank's values are held at a time. */
#include <math.h>

#include "base/integers.h"
#include "views/export/tree_export.h"

struct split {
    const struct tree_export *export;
    struct json json;

    /* struct over_runs, keyed by a node's place and a column: over the rank's threads and runs. */
    struct map cells;
};

static void write_columns(struct split *split)
{
    const struct tree_export *export = split->export;
    struct json *json = &split->json;

    json_begin_array(json_key(json, "column_metadata"));
    for (size_t i = 0; i < export->columns.count + 2; i++) {
        json_begin_object(json);
        json_boolean(json_key(json, "is_value"), i <= export->columns.count);
        if (i < export->columns.count) {
            json_describe_metric(json_key(json, "shardprof_metric"),
                                 &export_column(export, i)->metric);
        }
        json_end_object(json);
    }
    json_end_array(json);

    json_begin_array(json_key(json, "columns"));
    for (size_t i = 0; i < export->columns.count; i++) {
        json_string(json, export_column(export, i)->title);
    }
    json_string(json, "mpi.rank");
    json_string(json, "path");
    json_end_array(json);
}

/* A graph's functions stay roots, since the format has no edges. */
static void write_nodes(struct split *split)
{
    const struct tree_export *export = split->export;
    struct json *json = &split->json;

    json_begin_array(json_key(json, "nodes"));
    for (size_t place = 0; place < export->order.count; place++) {
        const struct node_row *node = profile_node(&export->profile, export_node(export, place));

        json_begin_object(json);
        json_string(json_key(json, "label"), node->label);
        json_string(json_key(json, "column"), "path");
        if (node->parent != NO_NODE) {
            json_integer(json_key(json, "parent"), export->places[node->parent]);
        }
        json_begin_object(json_key(json, "shardprof_node"));
        json_string(json_key(json, "name"), node->name);
        json_locate_node(json, node);
        json_end_object(json);
        json_end_object(json);
    }
    json_end_array(json);
}

static bool take_metadata(void *context, const struct table *piece, struct error *error)
{
    static const char *const parts[] = {"column_metadata", "columns", "nodes", "data"};
    struct split *split = context;
    const struct metadata_row *rows = piece->rows.items;

    (void)error;
    for (const struct metadata_row *row = rows; row < rows + piece->rows.count; row++) {
        bool is_wanted = row->run == split->export->subset.first_run;

        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            is_wanted = is_wanted && strcmp(row->key, parts[i]) != 0;
        }
        if (is_wanted) {
            json_string(json_key(&split->json, row->key), row->value);
        }
    }
    return true;
}

static bool take_values(void *context, const struct table *piece, struct error *error)
{
    struct split *split = context;
    const struct tree_export *export = split->export;
    const struct value_row *rows = piece->rows.items;

    for (const struct value_row *row = rows; row < rows + piece->rows.count; row++) {
        if (!table_has_row(&export->profile.nodes, row->node)) {
            return profile_fail_damaged(&export->profile, piece->spec, error);
        }
        if (!subset_has_run(&export->subset, row->run) || export->places[row->node] == NOT_KEPT) {
            continue;
        }

        const struct pivot_column *column =
            pivot_column(&export->pivot, row->metric, export->subset.group_of_run[row->run]);
        if (column != NULL) {
            struct cell_key key = {export->places[row->node],
                                   (int32_t)map_index_of(&export->pivot.columns, column)};
            struct over_runs *cell = map_enter(&split->cells, &key, NULL);
            spread_add(&cell->spread, row->value);
        }
    }
    return true;
}

struct rank_place {
    const struct split *split;
    int32_t place;
    int32_t group;
};

/* A metric_reader, for the rank that is held. */
static double read_metric(const void *context, int32_t metric)
{
    const struct rank_place *at = context;
    const struct pivot *pivot = &at->split->export->pivot;
    const struct pivot_column *column = pivot_column(pivot, metric, at->group);

    if (column == NULL) {
        return NAN;
    }

    struct cell_key key = {at->place, (int32_t)map_index_of(&pivot->columns, column)};
    const struct over_runs *cell = map_find(&at->split->cells, &key);
    return cell != NULL
               ? over_runs_finish(cell, column->rules).combined / pivot_divisor(pivot, column)
               : 0;
}

static void write_row(struct split *split, int32_t rank, int32_t place)
{
    const struct tree_export *export = split->export;

    json_begin_array(&split->json);
    for (size_t i = 0; i < export->columns.count; i++) {
        struct column_key key = export_column(export, i)->source->key;
        const struct formula *formula = formula_of(&export->profile, key.metric);
        const struct rank_place at = {split, place, key.group};

        json_real(&split->json, formula != NULL ? formula_value(formula, read_metric, &at)
                                                : read_metric(&at, key.metric));
    }
    json_integer(&split->json, rank);
    json_integer(&split->json, place);
    json_end_array(&split->json);
}

/* A rank without values gets a row of zeros, since it counts in every mean and imbalance. */
static bool write_rank(struct split *split, int32_t rank, struct error *error)
{
    const struct tree_export *export = split->export;
    bool ok = result_scan(export->profile.result, &values_table, rank, take_values, split, error);

    map_sort(&split->cells, cell_key_compare);
    const struct over_runs *cells = split->cells.entries.items;
    for (size_t i = 0; ok && i < split->cells.entries.count; i++) {
        if (i == 0 || cells[i].key.node != cells[i - 1].key.node) {
            write_row(split, rank, cells[i].key.node);
        }
    }
    if (split->cells.entries.count == 0 && export->order.count > 0) {
        write_row(split, rank, 0);
    }
    map_free(&split->cells);
    return ok;
}

struct rank_list {
    const struct subset *subset;
    struct map ranks;
};

static bool take_threads(void *context, const struct table *piece, struct error *error)
{
    struct rank_list *list = context;
    const struct run_thread_row *rows = piece->rows.items;

    for (const struct run_thread_row *row = rows; row < rows + piece->rows.count; row++) {
        if (row->rank < 0) {
            return profile_fail_damaged(list->subset->profile, piece->spec, error);
        }
        if (subset_has_run(list->subset, row->run) &&
            (list->subset->rank == NO_RANK || list->subset->rank == row->rank)) {
            map_enter(&list->ranks, &row->rank, NULL);
        }
    }
    return true;
}

static int compare_ranks(const void *left, const void *right)
{
    return THREE_WAY(*(const int32_t *)left, *(const int32_t *)right);
}

static bool write_data(struct split *split, struct error *error)
{
    const struct tree_export *export = split->export;
    struct rank_list list = {&export->subset, MAP_OF(int32_t, int32_t)};
    bool ok = result_scan(export->profile.result, &run_threads_table, NO_RANK, take_threads, &list,
                          error);

    map_sort(&list.ranks, compare_ranks);
    json_begin_array(json_key(&split->json, "data"));
    for (size_t i = 0; ok && i < list.ranks.entries.count; i++) {
        ok = write_rank(split, *(int32_t *)vector_at(&list.ranks.entries, i), error);
    }
    json_end_array(&split->json);
    map_free(&list.ranks);
    return ok;
}

/* After a failure the object stays open, so that no program takes the part for the whole. */
static bool write_split(const struct tree_export *export, FILE *stream, struct error *error)
{
    struct split split = {
        export, {.stream = stream, .line_depth = 2}, MAP_OF(struct over_runs, struct cell_key)};

    json_begin_object(&split.json);
    write_columns(&split);
    write_nodes(&split);

    bool ok = write_data(&split, error) &&
              (export->subset.run_count > 1 || result_scan(export->profile.result, &metadata_table,
                                                           NO_RANK, take_metadata, &split, error));
    if (ok) {
        json_end_object(&split.json);
        json_finish(&split.json);
    }
    return ok;
}

static bool write_view(struct result *result, const struct view_options *options, FILE *stream,
                       struct error *error)
{
    return export_tree(result, options, WITH_OPERANDS, write_split, stream, error);
}

const struct view caliper_json_view = {
    .name = "caliper-json",
    .summary = "a call tree as Caliper's json-split, with each rank's values",
    .kinds = FOR_PROFILES,
    .flags = TREE_EXPORT_FLAGS,
    .write = write_view,
};
