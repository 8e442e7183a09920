#include "profile/formats/htgs/profile.h"

#include "base/integers.h"
#include "base/memory.h"
#include "base/string_set.h"

/* A sum over threads. It is hidden if any thread hides its part. */
struct sum {
    uint128 total;
    bool is_hidden;
};

struct task {
    struct task_row row;
    int32_t thread_count;
    struct sum compute;
    struct sum wait;
    struct sum memory_wait;
};

/* Where a graph's tasks go in the common tables. */
struct place {
    int32_t node;
    const char *path;
};

struct building {
    const struct htgs_profile *profile;
    struct builder *builder;
    double divisor;
    struct place *places; /* for each graph */
    struct string_set siblings;
    struct vector namesakes; /* of int32_t: how many nodes each of `siblings` has named */
    struct arena texts;
};

struct htgs_profile htgs_profile_make(void)
{
    struct htgs_profile profile = {
        .threads = VECTOR_OF(struct task_row),
        .graphs = VECTOR_OF(struct task_graph_row),
        .junctions = VECTOR_OF(struct task_junction_row),
        .edges = VECTOR_OF(struct task_edge_row),
    };
    struct task_graph_row outermost = {.parent = HTGS_NO_GRAPH,
                                       .name = "",
                                       .kind = "graph",
                                       .compute_us = HTGS_HIDDEN,
                                       .creation_us = HTGS_HIDDEN};

    vector_append(&profile.graphs, &outermost, 1);
    return profile;
}

void htgs_profile_free(struct htgs_profile *profile)
{
    vector_free(&profile->threads);
    vector_free(&profile->graphs);
    vector_free(&profile->junctions);
    vector_free(&profile->edges);
    arena_free(&profile->texts);
}

struct task_row htgs_blank_thread(void)
{
    return (struct task_row){.compute_us = HTGS_HIDDEN,
                             .wait_us = HTGS_HIDDEN,
                             .max_queue = HTGS_HIDDEN,
                             .living_threads = HTGS_HIDDEN};
}

bool htgs_add_graph(struct htgs_profile *profile, int32_t parent, int32_t *graph,
                    struct error *error)
{
    const struct task_graph_row *graphs = profile->graphs.items;
    struct task_graph_row row = {
        .graph = (int32_t)profile->graphs.count,
        .parent = parent,
        .name = "",
        .kind = "pipeline",
        .compute_us = HTGS_HIDDEN,
        .creation_us = HTGS_HIDDEN,
    };
    int depth = 0;

    for (; parent != HTGS_NO_GRAPH; parent = graphs[parent].parent) {
        depth++;
    }
    if (depth > HTGS_DEEPEST_NESTING) {
        return FAIL(error, "graphs nest deeper than the limit of %d levels", HTGS_DEEPEST_NESTING);
    }
    *graph = row.graph;
    vector_append(&profile->graphs, &row, 1);
    return true;
}

/* Averaging */

static void sum_add(struct sum *sum, int64_t figure)
{
    sum->is_hidden |= figure == HTGS_HIDDEN;
    sum->total += (uint64_t)figure;
}

static int64_t mean_of(struct sum sum, int32_t count)
{
    return sum.is_hidden ? HTGS_HIDDEN : (int64_t)(sum.total / (uint32_t)count);
}

static int64_t divided(const struct building *building, int64_t microseconds)
{
    if (microseconds == HTGS_HIDDEN || building->divisor == 1) {
        return microseconds;
    }

    double quotient = (double)microseconds / building->divisor;
    return quotient < 0x1p63 ? (int64_t)quotient : INT64_MAX;
}

static void sum_threads(const struct htgs_profile *profile, struct vector *tasks)
{
    for (size_t i = 0; i < profile->threads.count; i++) {
        const struct task_row *thread = vector_at(&profile->threads, i);

        if ((size_t)thread->task == tasks->count) {
            vector_append(tasks, &(struct task){.row = *thread}, 1);
        }

        struct task *task = vector_at(tasks, (size_t)thread->task);
        task->thread_count++;
        sum_add(&task->compute, thread->compute_us);
        sum_add(&task->wait, thread->wait_us);
        sum_add(&task->memory_wait, thread->memory_wait_us);
        if (thread->max_queue > task->row.max_queue) {
            task->row.max_queue = thread->max_queue;
        }
    }
}

/* The tables */

/* Namesakes in one graph stay apart, and match those of other runs by their order. */
static int32_t add_node(struct building *building, int32_t parent, const char *name,
                        const char *type)
{
    const char *key = arena_format(&building->texts, "%d %s", parent, name);
    uint32_t sibling = string_set_intern(&building->siblings, key, strlen(key));

    vector_resize(&building->namesakes, building->siblings.count);
    int32_t *count = vector_at(&building->namesakes, sibling);
    const char *distinction = arena_format(&building->texts, "%d", ++*count);

    return builder_node(building->builder, parent,
                        &(struct node){.name = name, .distinction = distinction, .type = type});
}

static void add_graphs(struct building *building)
{
    const struct vector *graphs = &building->profile->graphs;

    building->places[0] = (struct place){NO_NODE, ""};
    for (size_t i = 0; i < graphs->count; i++) {
        struct task_graph_row row = *(const struct task_graph_row *)vector_at(graphs, i);

        if (row.parent != HTGS_NO_GRAPH) {
            struct place around = building->places[row.parent];
            building->places[i] = (struct place){
                add_node(building, around.node, row.name, row.kind),
                arena_format(&building->texts, "%s%s%s", around.path, row.parent > 0 ? "/" : "",
                             row.name),
            };
        }
        row.compute_us = divided(building, row.compute_us);
        row.creation_us = divided(building, row.creation_us);
        builder_add_row(building->builder, &task_graphs_table, &row);
    }
}

static void add_time(struct builder *builder, int32_t node, const char *name, int64_t microseconds)
{
    if (microseconds != HTGS_HIDDEN) {
        int32_t metric = builder_metric(
            builder, &(struct metric){.name = name, .unit = "us", .scope = SCOPE_EXCLUSIVE});
        builder_derive(builder, DERIVE_INCLUSIVE, metric);
        builder_add_value(builder, node, metric, (double)microseconds);
    }
}

static void add_task(struct building *building, struct task *task)
{
    static const struct metric queue = {.name = "max queue", .combine = COMBINE_MAX};
    struct builder *builder = building->builder;
    struct task_row *row = &task->row;
    int64_t *times[] = {&row->compute_us, &row->wait_us, &row->memory_wait_us};
    const struct sum sums[] = {task->compute, task->wait, task->memory_wait};
    const char *const names[] = {"compute time", "wait time", "memory wait time"};

    row->cluster = building->places[row->graph].path;
    row->node = add_node(building, building->places[row->graph].node, row->name, "task");
    row->threads = building->profile->is_averaged ? row->threads : task->thread_count;
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        int64_t mean = mean_of(sums[i], task->thread_count);

        add_time(builder, row->node, names[i], mean);
        *times[i] = divided(building, mean);
    }
    if (row->max_queue != HTGS_HIDDEN) {
        builder_add_value(builder, row->node, builder_metric(builder, &queue),
                          (double)row->max_queue);
    }
    builder_add_row(builder, &tasks_table, row);
}

static int compare_threads(const void *left, const void *right)
{
    const struct task_thread_row *a = left;
    const struct task_thread_row *b = right;

    return a->task != b->task ? THREE_WAY(a->task, b->task) : THREE_WAY(a->thread, b->thread);
}

static void add_rows(struct builder *builder, const struct table_spec *spec,
                     const struct vector *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        builder_add_row(builder, spec, vector_at(rows, i));
    }
}

static void add_threads(const struct building *building, size_t task_count)
{
    const struct vector *threads = &building->profile->threads;
    struct vector rows = VECTOR_OF(struct task_thread_row);
    int32_t *counts = allocate(task_count, sizeof *counts);

    for (size_t i = 0; i < threads->count; i++) {
        const struct task_row *thread = vector_at(threads, i);
        struct task_thread_row row = {
            .task = thread->task,
            .thread = counts[thread->task]++,
            .compute_us = divided(building, thread->compute_us),
            .wait_us = divided(building, thread->wait_us),
            .memory_wait_us = divided(building, thread->memory_wait_us),
            .max_queue = thread->max_queue,
            .text = thread->text,
        };
        vector_append(&rows, &row, 1);
    }
    vector_sort(&rows, compare_threads);
    add_rows(building->builder, &task_threads_table, &rows);
    vector_free(&rows);
    free(counts);
}

void htgs_profile_build(const struct htgs_profile *profile, const struct reading *reading)
{
    struct vector tasks = VECTOR_OF(struct task);
    struct building building = {
        .profile = profile,
        .builder = reading->builder,
        .divisor = reading->options->divide_by,
        .places = allocate(profile->graphs.count, sizeof *building.places),
        .namesakes = VECTOR_OF(int32_t),
    };

    builder_select_thread(reading->builder, 0, 0);
    builder_deny_imbalance(reading->builder);
    add_graphs(&building);
    sum_threads(profile, &tasks);
    for (size_t i = 0; i < tasks.count; i++) {
        add_task(&building, vector_at(&tasks, i));
    }
    if (!profile->is_averaged) {
        add_threads(&building, tasks.count);
    }
    add_rows(reading->builder, &task_junctions_table, &profile->junctions);
    add_rows(reading->builder, &task_edges_table, &profile->edges);

    vector_free(&tasks);
    free(building.places);
    string_set_free(&building.siblings);
    vector_free(&building.namesakes);
    arena_free(&building.texts);
}
