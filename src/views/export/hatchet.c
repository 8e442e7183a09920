/* Hatchet's literal JSON, for GraphFrame.from_literal(), with the statistics as metrics. */
#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "views/export/tree_export.h"

enum {
    /* A level is an object within an array, the last holds objects, and cJSON stops at 1,000. */
    MOST_LEVELS = 499
};

enum statistic {
    STATISTIC_MIN,
    STATISTIC_MEAN,
    STATISTIC_MAX,
    STATISTIC_STDDEV,
    STATISTIC_RANK_IMBALANCE,
    STATISTIC_THREAD_IMBALANCE,
    STATISTIC_COUNT,
};

/* The words go before a metric's name, so that it still ends in "(inc)". */
static const struct {
    const char *of_threads;
    const char *of_runs;
    const char *combine;
    bool has_unit;
} statistics[STATISTIC_COUNT] = {
    {"min", "run min", "min", true},
    {"mean", "run mean", "mean", true},
    {"max", "run max", "max", true},
    {"stddev", "run stddev", "mean", true},
    {"rank imbalance", "rank imbalance", "mean", false},
    {"thread imbalance", "thread imbalance", "mean", false},
};

struct literal {
    const struct tree_export *export;
    struct json json;
    const char *(*titles)[STATISTIC_COUNT]; /* by column; NULL for --derive, or a name in use */
    struct vector calls; /* struct edge_row: those that the tree lacks, by their caller's place */
    size_t *first_calls; /* of each place there, and the end */
    struct arena texts;
};

static const char *word_of(const struct tree_export *export, size_t statistic)
{
    return export->subset.run_count > 1 ? statistics[statistic].of_runs
                                        : statistics[statistic].of_threads;
}

static void name_statistics(struct literal *literal)
{
    const struct tree_export *export = literal->export;

    literal->titles = allocate(export->columns.count, sizeof *literal->titles);
    for (size_t i = 0; i < export->columns.count; i++) {
        for (size_t statistic = 0; statistic < STATISTIC_COUNT; statistic++) {
            const char *title = arena_format(&literal->texts, "%s %s", word_of(export, statistic),
                                             export_column(export, i)->title);
            uint32_t number = 0;

            if (!string_set_find(&export->titles, title, strlen(title), &number) &&
                formula_of(&export->profile, export_column(export, i)->metric.metric) == NULL) {
                literal->titles[i][statistic] = title;
            }
        }
    }
}

static void describe_metrics(struct literal *literal)
{
    const struct tree_export *export = literal->export;
    struct json *json = &literal->json;

    json_begin_object(json_key(json, "shardprof_metrics"));
    for (size_t i = 0; i < export->columns.count; i++) {
        const struct export_column *column = export_column(export, i);

        json_describe_metric(json_key(json, column->title), &column->metric);
        for (size_t statistic = 0; statistic < STATISTIC_COUNT; statistic++) {
            struct metric_row metric = column->metric;

            metric.name = literal->titles[i][statistic];
            metric.unit = statistics[statistic].has_unit ? metric.unit : "";
            metric.combine = statistics[statistic].combine;
            if (metric.name != NULL) {
                json_describe_metric(json_key(json, metric.name), &metric);
            }
        }
    }
    json_end_object(json);
}

/* Over the threads of one run, as in /statistics, or over several runs, as in /ensemble. */
static void find_statistics(const struct tree_export *export, const struct pivot_cell *cell,
                            const struct pivot_column *column, double *values)
{
    struct ensemble_row row = {
        .min = cell->min, .mean = cell->mean, .max = cell->tally.max, .stddev = cell->stddev};

    if (export->subset.run_count > 1) {
        row = over_runs_finish(&(struct over_runs){.spread = cell->over_runs}, column->rules);
    }
    values[STATISTIC_MIN] = row.min;
    values[STATISTIC_MEAN] = row.mean;
    values[STATISTIC_MAX] = row.max;
    values[STATISTIC_STDDEV] = row.stddev;
    values[STATISTIC_RANK_IMBALANCE] = tally_rank_imbalance(&cell->tally);
    values[STATISTIC_THREAD_IMBALANCE] = tally_thread_imbalance(&cell->tally);
}

/* Zeros are written, because Hatchet takes its metrics from the roots, and NaN for one left out. */
static void write_metrics(struct literal *literal, int32_t node)
{
    const struct tree_export *export = literal->export;
    struct json *json = &literal->json;

    json_begin_object(json_key(json, "metrics"));
    for (size_t i = 0; i < export->columns.count; i++) {
        const struct export_column *column = export_column(export, i);
        json_real(json_key(json, column->title), pivot_value(&export->pivot, node, column->source));
    }

    for (size_t i = 0; i < export->columns.count; i++) {
        const struct pivot_column *column = export_column(export, i)->source;
        const struct pivot_cell *cell = pivot_cell(&export->pivot, node, column);
        double values[STATISTIC_COUNT] = {
            [STATISTIC_RANK_IMBALANCE] = NAN, [STATISTIC_THREAD_IMBALANCE] = NAN};

        if (cell != NULL) {
            find_statistics(export, cell, column, values);
        }
        for (size_t statistic = 0; statistic < STATISTIC_COUNT; statistic++) {
            if (literal->titles[i][statistic] != NULL && !isnan(values[statistic])) {
                json_real(json_key(json, literal->titles[i][statistic]), values[statistic]);
            }
        }
    }
    json_integer(json_key(json, "_hatchet_nid"), export->places[node]);
    json_end_object(json);
}

/* Leaves the node's object open. */
static void begin_node(struct literal *literal, int32_t node)
{
    const struct node_row *row = profile_node(&literal->export->profile, node);
    struct json *json = &literal->json;

    json_begin_object(json);
    json_begin_object(json_key(json, "frame"));
    json_string(json_key(json, "name"), row->name);
    json_locate_node(json, row);
    json_end_object(json);
    json_string(json_key(json, "shardprof_label"), row->label);
    write_metrics(literal, node);
}

/* A graph's other calls repeat their callee, which its _hatchet_nid shows to be the same node. */
static void end_node(struct literal *literal, int32_t node)
{
    size_t place = (size_t)literal->export->places[node];

    for (size_t i = literal->first_calls[place]; i < literal->first_calls[place + 1]; i++) {
        const struct edge_row *call = vector_at(&literal->calls, i);
        begin_node(literal, export_node(literal->export, (size_t)call->callee));
        json_end_object(&literal->json);
    }
    json_end_array(&literal->json);
    json_end_object(&literal->json);
}

static int compare_calls(const void *left, const void *right)
{
    const struct edge_row *a = left;
    const struct edge_row *b = right;

    return a->caller != b->caller ? THREE_WAY(a->caller, b->caller)
                                  : THREE_WAY(a->callee, b->callee);
}

static void list_calls(struct literal *literal)
{
    const struct tree_export *export = literal->export;
    const struct edge_row *edges = export->profile.edges.rows.items;

    literal->first_calls = allocate(export->order.count + 1, sizeof *literal->first_calls);
    for (size_t i = 0; i < export->profile.edges.rows.count; i++) {
        struct edge_row call = {export->places[edges[i].caller], export->places[edges[i].callee],
                                ""};

        if (call.caller != NOT_KEPT && call.callee != NOT_KEPT &&
            export->tree.nodes[edges[i].callee].parent != edges[i].caller) {
            vector_append(&literal->calls, &call, 1);
            literal->first_calls[call.caller + 1]++;
        }
    }
    vector_sort(&literal->calls, compare_calls);
    for (size_t place = 0; place < export->order.count; place++) {
        literal->first_calls[place + 1] += literal->first_calls[place];
    }
}

static bool check_depth(const struct literal *literal, struct error *error)
{
    const struct tree_export *export = literal->export;
    uint64_t levels = 0;

    for (size_t place = 0; place < export->order.count; place++) {
        bool has_calls = literal->first_calls[place] < literal->first_calls[place + 1];
        int32_t depth = export->tree.nodes[export_node(export, place)].depth;
        levels = larger(levels, (uint64_t)depth + 1 + has_calls);
    }
    return levels <= MOST_LEVELS ||
           FAIL(error,
                "%s: the tree has %zu levels, but nested JSON of more than %d cannot be read back; "
                "cut it with --depth %d, or use --to caliper-json, which has no such limit",
                result_path(export->profile.result), (size_t)levels, MOST_LEVELS,
                MOST_LEVELS - (literal->calls.count > 0));
}

static void write_nodes(struct literal *literal)
{
    const struct tree_export *export = literal->export;
    const struct hot_node *nodes = export->tree.nodes;
    int32_t open = NO_NODE;

    json_begin_array(&literal->json);
    for (size_t place = 0; place < export->order.count; place++) {
        int32_t node = export_node(export, place);

        for (; open != nodes[node].parent; open = nodes[open].parent) {
            end_node(literal, open);
        }
        begin_node(literal, node);
        if (place == 0) {
            describe_metrics(literal);
        }
        json_begin_array(json_key(&literal->json, "children"));
        open = node;
    }
    for (; open != NO_NODE; open = nodes[open].parent) {
        end_node(literal, open);
    }
    json_end_array(&literal->json);
    json_finish(&literal->json);
}

static bool write_literal(const struct tree_export *export, FILE *stream, struct error *error)
{
    struct literal literal = {
        .export = export, .json = {.stream = stream}, .calls = VECTOR_OF(struct edge_row)};

    name_statistics(&literal);
    list_calls(&literal);

    bool ok = check_depth(&literal, error);
    if (ok) {
        write_nodes(&literal);
    }

    free(literal.first_calls);
    vector_free(&literal.calls);
    free(literal.titles);
    arena_free(&literal.texts);
    return ok;
}

static bool write_view(struct result *result, const struct view_options *options, FILE *stream,
                       struct error *error)
{
    return export_tree(result, options, ALL_METRICS, write_literal, stream, error);
}

const struct view hatchet_view = {
    .name = "hatchet",
    .summary = "a call tree as Hatchet's literal JSON, with the statistics as metrics",
    .kinds = FOR_PROFILES,
    .flags = TREE_EXPORT_FLAGS " per-rank",
    .write = write_view,
};
