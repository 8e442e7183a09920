#include "views/export/tree_export.h"

#include <inttypes.h>

#include "base/memory.h"

const char *export_group_name(const struct tree_export *export, int32_t group)
{
    return ((const struct run_group *)vector_at(&export->subset.groups, (size_t)group))->name;
}

static void choose_metrics(const struct tree_export *export, const struct view_options *options,
                           enum export_values values, bool *wants_metric)
{
    const struct measure *measure = &export->tree.measure;
    int32_t additive = measure->self != ABSENT_METRIC ? measure->self : measure->inclusive;

    for (int32_t metric = 0; table_has_row(&export->profile.metrics, metric); metric++) {
        const struct metric_row *row = profile_metric(&export->profile, metric);
        bool is_of_measure =
            strcmp(row->quantity, measure->name) == 0 && strcmp(row->unit, measure->unit) == 0;
        const struct formula *formula = formula_of(&export->profile, metric);

        wants_metric[metric] = values == ADDITIVE_METRIC
                                   ? metric == additive
                                   : options->metric == NULL || is_of_measure || formula != NULL;
        if (formula != NULL && values == WITH_OPERANDS) {
            formula_mark_metrics(formula, wants_metric);
        }
    }
}

/* A part of the result does not have the nodes that only the other runs or ranks reached. */
static void drop_unreached(const struct tree_export *export, bool *is_kept)
{
    const struct pivot_cell *cells = export->pivot.cells.entries.items;
    size_t count = profile_node_count(&export->profile);
    bool *is_reached = allocate(count, sizeof *is_reached);

    for (size_t i = 0; i < export->pivot.cells.entries.count; i++) {
        for (int32_t node = cells[i].node; node != NO_NODE && !is_reached[node];
             node = export->tree.nodes[node].parent) {
            is_reached[node] = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        is_kept[i] &= is_reached[i];
    }
    free(is_reached);
}

/* In the order of the inputs, so that a node of several callers is met first where it was there. */
static void order_nodes(struct tree_export *export, const bool *is_kept)
{
    const struct hot_node *nodes = export->tree.nodes;
    size_t count = profile_node_count(&export->profile);
    int32_t *first_children = allocate(count, sizeof *first_children);
    int32_t *next_siblings = allocate(count, sizeof *next_siblings);
    int32_t next = NO_NODE;

    export->places = allocate(count, sizeof *export->places);
    for (size_t i = 0; i < count; i++) {
        first_children[i] = NO_NODE;
        export->places[i] = NOT_KEPT;
    }
    for (size_t i = count; i-- > 0;) {
        if (is_kept[i]) {
            int32_t *first = nodes[i].parent != NO_NODE ? &first_children[nodes[i].parent] : &next;
            next_siblings[i] = *first;
            *first = (int32_t)i;
        }
    }

    while (next != NO_NODE) {
        int32_t node = next;

        export->places[node] = (int32_t) export->order.count;
        vector_append(&export->order, &node, 1);
        for (next = first_children[node]; next == NO_NODE && node != NO_NODE;
             node = nodes[node].parent) {
            next = next_siblings[node];
        }
    }
    free(next_siblings);
    free(first_children);
}

/* Runs of different tools may each have a "time", in units of their own. */
static const char *take_title(struct tree_export *export, const struct metric_row *metric)
{
    const char *title = metric->name;
    uint32_t number = 0;

    if (string_set_find(&export->titles, title, strlen(title), &number) && *metric->unit != '\0') {
        title = arena_format(&export->texts, "%s [%s]", title, metric->unit);
    }
    while (string_set_find(&export->titles, title, strlen(title), &number)) {
        title = arena_format(&export->texts, "%s #%" PRId32, title, metric->metric);
    }
    string_set_intern(&export->titles, title, strlen(title));
    return title;
}

static void name_columns(struct tree_export *export)
{
    for (size_t i = 0; i < export->pivot.columns.entries.count; i++) {
        struct export_column *column = vector_push(&export->columns);

        column->source = vector_at(&export->pivot.columns.entries, i);
        column->metric = *profile_metric(&export->profile, column->source->key.metric);

        const char *group = export_group_name(export, column->source->key.group);
        if (group != NULL) {
            column->metric.name =
                arena_format(&export->texts, "%s: %s", group, column->metric.name);
        }
        column->title = take_title(export, &column->metric);
    }
}

static bool load_values(struct tree_export *export, const struct view_options *options,
                        enum export_values values, struct error *error)
{
    const struct profile *profile = &export->profile;
    struct tree_limits limits = tree_limits_of(options);
    bool *is_kept = allocate(profile_node_count(profile), sizeof(bool));
    bool *wants_metric = allocate(profile->metrics.rows.count, sizeof(bool));
    struct pivot_choice choice = {is_kept, wants_metric, NULL};

    for (int32_t node = hot_tree_next(&export->tree, NO_NODE, limits); node != NO_NODE;
         node = hot_tree_next(&export->tree, node, limits)) {
        is_kept[node] = true;
    }
    choose_metrics(export, options, values, wants_metric);
    if (values == ADDITIVE_METRIC) {
        choice = (struct pivot_choice){NULL, wants_metric, &export->tree.measure};
    }

    bool ok = pivot_load(&export->pivot, &export->subset, choice, error);
    if ((size_t) export->subset.run_count < profile->runs.rows.count ||
        export->subset.rank != NO_RANK) {
        drop_unreached(export, is_kept);
    }
    order_nodes(export, is_kept);
    name_columns(export);

    free(wants_metric);
    free(is_kept);
    return ok;
}

bool export_tree(struct result *result, const struct view_options *options,
                 enum export_values values, tree_writer *write, FILE *stream, struct error *error)
{
    struct subset_options chosen = subset_options_of(options);
    struct tree_export export = {.order = VECTOR_OF(int32_t),
                                 .columns = VECTOR_OF(struct export_column)};
    bool ok = profile_load(&export.profile, result, error) &&
              formulas_add(&export.profile, &options->derive, error) &&
              subset_make(&export.subset, &export.profile, &chosen, error) &&
              hot_tree_load(&export.tree, &export.subset, options->metric, error) &&
              load_values(&export, options, values, error) && write(&export, stream, error);

    arena_free(&export.texts);
    string_set_free(&export.titles);
    vector_free(&export.columns);
    free(export.places);
    vector_free(&export.order);
    pivot_free(&export.pivot);
    hot_tree_free(&export.tree);
    subset_free(&export.subset);
    profile_free(&export.profile);
    return ok;
}

void json_describe_metric(struct json *json, const struct metric_row *metric)
{
    json_begin_object(json);
    json_string(json_key(json, "name"), metric->name);
    json_string(json_key(json, "unit"), metric->unit);
    json_string(json_key(json, "scope"), metric->scope);
    json_string(json_key(json, "combine"), metric->combine);
    json_end_object(json);
}

void json_locate_node(struct json *json, const struct node_row *node)
{
    json_string(json_key(json, "type"), node->type);
    if (*node->file != '\0') {
        json_string(json_key(json, "file"), node->file);
    }
    if (node->line > 0) {
        json_integer(json_key(json, "line"), node->line);
    }
    if (*node->module != '\0') {
        json_string(json_key(json, "module"), node->module);
    }
}
