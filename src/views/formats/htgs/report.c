/* The tasks of HTGS graphs, with their findings and the colour that HTGS gives each figure. */
#include "base/integers.h"
#include "views/formats/htgs/bottleneck.h"
#include "views/formats/htgs/colours.h"
#include "views/formats/htgs/htgs.h"
#include "views/report/profile/findings.h"

enum {
    MOST_GRAPHS = 100,
    MOST_TASKS = 1000, /* of all graphs together */
    FIGURE_COUNT = HTGS_MEMORY_WAIT + 1,
    SCALE_STEPS = 10,
};

static int64_t find_reference(const struct task_graph *graph, enum htgs_figure figure)
{
    int64_t largest = 0;

    for (size_t i = 0; i < graph->task_count; i++) {
        int64_t value = htgs_task_figure(&graph->tasks[i], figure);
        largest = value > largest ? value : largest;
    }
    return htgs_colour_reference(figure, graph->graphs, largest);
}

static void write_task(struct json *json, const struct task_row *task, const int64_t *references)
{
    json_begin_object(json);
    put_text(json_key(json, "name"), task->name);
    put_text(json_key(json, "cluster"), task->cluster);
    json_integer(json_key(json, "threads"), task->threads);

    json_begin_array(json_key(json, "figures"));
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        int64_t value = htgs_task_figure(task, (enum htgs_figure)figure);
        json_begin_object(json);
        json_integer(json_key(json, "value"), value);
        json_integer(json_key(json, "reference"), references[figure]);
        json_string(json_key(json, "colour"), htgs_task_colour(value, references[figure]));
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_graph(struct json *json, const struct task_graph *graph, int32_t run, size_t most)
{
    struct vector findings = VECTOR_OF(struct profile_finding);
    struct arena texts = {0};
    int64_t references[FIGURE_COUNT];

    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        references[figure] = find_reference(graph, (enum htgs_figure)figure);
    }

    json_begin_object(json);
    json_integer(json_key(json, "run"), run);
    htgs_findings(graph, &findings, &texts);
    report_profile_findings(json, &findings);
    json_unsigned(json_key(json, "total"), graph->task_count);
    json_begin_array(json_key(json, "rows"));
    for (size_t i = 0; i < smaller(graph->task_count, most); i++) {
        write_task(json, &graph->tasks[i], references);
    }
    json_end_array(json);
    json_end_object(json);
    arena_free(&texts);
}

/* `runs` is a VECTOR_OF(int32_t), with at least one. */
static bool write_graphs(const struct chapter *chapter, const struct htgs_result *tables,
                         const struct vector *runs, struct error *error)
{
    struct json *json = chapter->json;
    size_t count = smaller(runs->count, chapter_limit(chapter, MOST_GRAPHS));
    struct task_graph graph;

    json_begin_object(json_key(json, "task_graphs"));
    json_unsigned(json_key(json, "total"), runs->count);
    json_begin_array(json_key(json, "rows"));
    for (size_t i = 0; i < count; i++) {
        int32_t run = *(const int32_t *)vector_at(runs, i);
        if (!task_graph_of_run(&graph, tables, run, error)) {
            return false;
        }
        write_graph(json, &graph, run, chapter_limit(chapter, MOST_TASKS) / count);
    }
    json_end_array(json);
    json_end_object(json);

    json_begin_array(json_key(json, "task_scale"));
    for (int64_t step = 0; step < SCALE_STEPS; step++) {
        json_string(json, htgs_cluster_colour(100 * step / SCALE_STEPS, 100));
    }
    json_end_array(json);
    return true;
}

bool htgs_report(const struct chapter *chapter, const struct profile *profile, struct error *error)
{
    struct vector runs = VECTOR_OF(int32_t);
    struct htgs_result tables;

    for (int32_t run = 0; table_has_row(&profile->runs, run); run++) {
        if (strcmp(profile_run(profile, run)->format, HTGS_FORMAT) == 0) {
            vector_append(&runs, &run, 1);
        }
    }

    bool ok =
        htgs_result_load(&tables, profile, error) && write_graphs(chapter, &tables, &runs, error);
    htgs_result_free(&tables);
    vector_free(&runs);
    return ok;
}
