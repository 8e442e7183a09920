#include "views/formats/htgs/graph.h"

bool htgs_result_load(struct htgs_result *tables, const struct profile *profile,
                      struct error *error)
{
    const struct result *result = profile->result;

    *tables = (struct htgs_result){
        .profile = profile,
        .tasks = table_make(&tasks_table),
        .threads = table_make(&task_threads_table),
        .graphs = table_make(&task_graphs_table),
        .junctions = table_make(&task_junctions_table),
        .edges = table_make(&task_edges_table),
    };
    return result_read(result, NO_RANK, &tables->tasks, error) &&
           result_read(result, NO_RANK, &tables->threads, error) &&
           result_read(result, NO_RANK, &tables->graphs, error) &&
           result_read(result, NO_RANK, &tables->junctions, error) &&
           result_read(result, NO_RANK, &tables->edges, error);
}

void htgs_result_free(struct htgs_result *tables)
{
    table_free(&tables->tasks);
    table_free(&tables->threads);
    table_free(&tables->graphs);
    table_free(&tables->junctions);
    table_free(&tables->edges);
}

/* Each of the rows begins with its run. */
static const void *rows_of_run(const struct table *table, int32_t run, size_t *count)
{
    const void *first = NULL;

    *count = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        const int32_t *row = vector_at(&table->rows, i);

        if (*row == run) {
            first = ++*count == 1 ? row : first;
        } else if (first != NULL) {
            break;
        }
    }
    return first;
}

static bool is_below(int32_t number, size_t count)
{
    return number >= 0 && (size_t)number < count;
}

static const struct table_spec *find_damage_in_tasks(const struct task_graph *graph)
{
    for (size_t i = 0; i < graph->task_count; i++) {
        if (!is_below(graph->tasks[i].graph, graph->graph_count)) {
            return &tasks_table;
        }
    }
    for (size_t i = 0; i < graph->thread_count; i++) {
        if (!is_below(graph->threads[i].task, graph->task_count) ||
            (i > 0 && graph->threads[i].task < graph->threads[i - 1].task)) {
            return &task_threads_table;
        }
    }
    return graph->task_count == 0 ? &tasks_table : NULL;
}

/* The table that names a row which does not exist, or NULL. */
static const struct table_spec *find_damage(const struct task_graph *graph)
{
    size_t vertex_count = graph->task_count + graph->junction_count;

    for (size_t i = 1; i < graph->graph_count; i++) {
        if (!is_below(graph->graphs[i].parent, i)) {
            return &task_graphs_table;
        }
    }
    for (size_t i = 0; i < graph->junction_count; i++) {
        if (!is_below(graph->junctions[i].graph, graph->graph_count)) {
            return &task_junctions_table;
        }
    }
    for (size_t i = 0; i < graph->edge_count; i++) {
        if (!is_below(graph->edges[i].source, vertex_count) ||
            !is_below(graph->edges[i].target, vertex_count)) {
            return &task_edges_table;
        }
    }
    return find_damage_in_tasks(graph);
}

bool task_graph_of_run(struct task_graph *graph, const struct htgs_result *tables, int32_t run,
                       struct error *error)
{
    graph->tasks = rows_of_run(&tables->tasks, run, &graph->task_count);
    graph->threads = rows_of_run(&tables->threads, run, &graph->thread_count);
    graph->graphs = rows_of_run(&tables->graphs, run, &graph->graph_count);
    graph->junctions = rows_of_run(&tables->junctions, run, &graph->junction_count);
    graph->edges = rows_of_run(&tables->edges, run, &graph->edge_count);

    const struct table_spec *damaged = find_damage(graph);
    return damaged == NULL || profile_fail_damaged(tables->profile, damaged, error);
}
