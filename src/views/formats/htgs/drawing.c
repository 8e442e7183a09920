#include "views/formats/htgs/drawing.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"
#include "views/formats/htgs/colours.h"
#include "views/formats/htgs/routes.h"
#include "views/writers/dot_text.h"

static const struct {
    const char *kind;
    const char *look;
} JUNCTION_LOOKS[] = {
    {"connector", "style=rounded,width=.2,height=.2"},
    {"pipeline", "style=filled,fillcolor=lightgrey,color=orange"},
    {"memory", "shape=oval,style=filled,fillcolor=burlywood,color=sienna,width=.2,height=.2"},
    {NULL, "shape=box"},
};

/* A task, one of its threads, or a junction. */
struct box {
    size_t vertex;
    const struct task_thread_row *thread; /* or NULL */
    size_t next_in_graph;                 /* a box + 1, or 0 */
};

/* The box is a number + 1, and the others are graphs. 0 stands for none. */
struct cluster {
    size_t first_box;
    size_t first_child;
    size_t next_sibling;
};

struct picture {
    const struct task_graph *graph;
    FILE *stream;
    bool is_coloured;
    enum htgs_figure figure; /* by which it is */
    int64_t reference;
    struct vector edges;
    struct vector boxes;
    size_t *first_boxes; /* for each vertex and one more */
    struct cluster *clusters;
    struct vector label;
};

static struct box *box_at(const struct picture *picture, size_t index)
{
    return vector_at(&picture->boxes, index);
}

/* The figures that a box shows: a task's means, or one thread's own. */
static struct task_row figures_of(const struct picture *picture, const struct box *box)
{
    struct task_row task = picture->graph->tasks[box->vertex];

    if (box->thread != NULL) {
        task.compute_us = box->thread->compute_us;
        task.wait_us = box->thread->wait_us;
        task.memory_wait_us = box->thread->memory_wait_us;
        task.max_queue = box->thread->max_queue;
        task.text = box->thread->text;
    }
    return task;
}

/* Laying out */

static void list_boxes(struct picture *picture, bool has_all_threads)
{
    const struct task_graph *graph = picture->graph;
    size_t vertex_count = graph->task_count + graph->junction_count;
    bool *is_passed = allocate(vertex_count, sizeof *is_passed);
    size_t thread = 0;

    if (!has_all_threads) {
        htgs_route_edges(graph, &picture->edges, is_passed);
    } else if (graph->edge_count > 0) {
        vector_append(&picture->edges, graph->edges, graph->edge_count);
    }

    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        while (has_all_threads && thread < graph->thread_count &&
               (size_t)graph->threads[thread].task == vertex) {
            vector_append(&picture->boxes, &(struct box){vertex, &graph->threads[thread++], 0}, 1);
        }
        if (picture->boxes.count == picture->first_boxes[vertex] && !is_passed[vertex]) {
            vector_append(&picture->boxes, &(struct box){vertex, NULL, 0}, 1);
        }
        picture->first_boxes[vertex + 1] = picture->boxes.count;
    }
    free(is_passed);
}

static void fill_clusters(const struct picture *picture)
{
    const struct task_graph *graph = picture->graph;

    for (size_t i = picture->boxes.count; i > 0; i--) {
        struct box *box = box_at(picture, i - 1);
        int32_t home = box->vertex < graph->task_count
                           ? graph->tasks[box->vertex].graph
                           : graph->junctions[box->vertex - graph->task_count].graph;

        box->next_in_graph = picture->clusters[home].first_box;
        picture->clusters[home].first_box = i;
    }
    for (size_t i = graph->graph_count - 1; i > 0; i--) {
        struct cluster *parent = &picture->clusters[graph->graphs[i].parent];

        picture->clusters[i].next_sibling = parent->first_child;
        parent->first_child = i;
    }
}

static int64_t find_reference(const struct picture *picture)
{
    int64_t largest = 0;

    for (size_t i = 0; i < picture->first_boxes[picture->graph->task_count]; i++) {
        struct task_row task = figures_of(picture, box_at(picture, i));
        int64_t figure = htgs_task_figure(&task, picture->figure);

        largest = figure > largest ? figure : largest;
    }
    return htgs_colour_reference(picture->figure, picture->graph->graphs, largest);
}

/* Labels, in HTGS's own words */

static void add_time(struct vector *label, const char *title, int64_t microseconds)
{
    if (microseconds >= 0) {
        text_printf(label, "%s: %" PRId64 ".%06" PRId64 " s\n", title, microseconds / 1000000,
                    microseconds % 1000000);
    }
}

static void add_count(struct vector *label, const char *title, int64_t count)
{
    if (count >= 0) {
        text_printf(label, "%s: %" PRId64 "\n", title, count);
    }
}

static void add_line(struct vector *label, const char *before, const char *text)
{
    if (text[0] != '\0') {
        text_printf(label, "%s%s\n", before, text);
    }
}

/* Graphviz reads HTML entities. Any other ampersand stays, so that a C++ type reads back. */
static void write_label(FILE *stream, const char *label)
{
    struct vector escaped = VECTOR_OF(char);

    for (const char *next = label; *next != '\0'; next++) {
        vector_append(&escaped, next, 1);
        if (*next == '&' && next[1 + strcspn(next + 1, "; &\n")] == ';') {
            text_append(&escaped, "amp;");
        }
    }
    fputs("label=", stream);
    dot_write_text(stream, text_string(&escaped));
    vector_free(&escaped);
}

static void write_task(struct picture *picture, const struct box *box)
{
    struct task_row task = figures_of(picture, box);
    struct vector *label = &picture->label;

    label->count = 0;
    text_append(label, task.name);
    if (box->thread == NULL) {
        text_printf(label, " x%" PRId32, task.threads);
    }
    text_append(label, "\n");
    add_line(label, "in: ", task.input_type);
    add_line(label, "out: ", task.output_type);
    add_time(label, "computeTime", task.compute_us);
    add_time(label, "waitTime", task.wait_us);
    add_count(label, "maxQueueSize", task.max_queue);
    add_time(label, "memoryWaitTime", task.memory_wait_us > 0 ? task.memory_wait_us : HTGS_HIDDEN);
    add_count(label, "Living threads", task.living_threads);
    add_line(label, "\n", task.text);

    write_label(picture->stream, text_string(label));
    fprintf(picture->stream, ",style=filled,fillcolor=%s",
            text_starts_with(task.name, "MM(") ? "burlywood" : "white");
    if (picture->is_coloured) {
        fprintf(picture->stream, ",penwidth=5,color=\"%s\"",
                htgs_task_colour(htgs_task_figure(&task, picture->figure), picture->reference));
    }
}

static void write_junction(FILE *stream, const struct task_junction_row *junction)
{
    size_t look = 0;

    while (JUNCTION_LOOKS[look].kind != NULL &&
           strcmp(JUNCTION_LOOKS[look].kind, junction->kind) != 0) {
        look++;
    }
    write_label(stream, junction->label);
    fprintf(stream, ",%s", JUNCTION_LOOKS[look].look);
}

static void write_box(struct picture *picture, size_t index)
{
    const struct task_graph *graph = picture->graph;
    const struct box *box = box_at(picture, index);

    if (box->vertex < graph->task_count) {
        fprintf(picture->stream, "x%zu;\nx%zu[", index, index);
        write_task(picture, box);
    } else {
        fprintf(picture->stream, "x%zu[", index);
        write_junction(picture->stream, &graph->junctions[box->vertex - graph->task_count]);
    }
    fputs("];\n", picture->stream);
}

/* HTGS colours a cluster by its owner's wait or queue, which it writes to no file. */
static void write_cluster_look(const struct picture *picture, const struct task_graph_row *row)
{
    bool is_nested = strcmp(row->kind, "nested") == 0;

    fprintf(picture->stream, "graph [style=filled,penwidth=1,fillcolor=%s,color=%s];\n",
            is_nested ? "cornsilk" : "lightgrey", is_nested ? "forestgreen" : "orange");
    if (picture->figure == HTGS_MEMORY_WAIT ||
        (picture->is_coloured && picture->figure == HTGS_COMPUTE &&
         row->compute_us != HTGS_HIDDEN)) {
        fprintf(picture->stream, "graph [penwidth=5,color=\"%s\"];\n",
                htgs_cluster_colour(picture->figure == HTGS_COMPUTE ? row->compute_us : 0,
                                    picture->reference));
    }
}

/* All but its clusters and its closing brace. */
static void open_graph(struct picture *picture, size_t number)
{
    const struct task_graph_row *row = &picture->graph->graphs[number];
    struct vector *label = &picture->label;

    if (number > 0) {
        fprintf(picture->stream, "subgraph cluster_%zu {\n", number);
        write_cluster_look(picture, row);
    }

    label->count = 0;
    add_line(label, "", row->name);
    add_time(label, "Compute time", row->compute_us);
    add_time(label, "Creation time", row->creation_us);
    add_line(label, "", row->text);
    write_label(picture->stream, text_string(label));
    fputs(";\n", picture->stream);

    for (size_t box = picture->clusters[number].first_box; box != 0;
         box = box_at(picture, box - 1)->next_in_graph) {
        write_box(picture, box - 1);
    }
}

static void write_graphs(struct picture *picture)
{
    const struct cluster *clusters = picture->clusters;
    size_t number = 0;

    do {
        open_graph(picture, number);

        size_t next = clusters[number].first_child;
        for (; next == 0 && number != 0; number = (size_t)picture->graph->graphs[number].parent) {
            fputs("}\n", picture->stream);
            next = clusters[number].next_sibling;
        }
        number = next;
    } while (number != 0);
}

/* Each thread of a task has the task's edges. */
static void write_edge(const struct picture *picture, const struct task_edge_row *edge)
{
    const size_t *first = picture->first_boxes;

    for (size_t source = first[edge->source]; source < first[edge->source + 1]; source++) {
        for (size_t target = first[edge->target]; target < first[edge->target + 1]; target++) {
            fprintf(picture->stream, "x%zu -> x%zu[color=%s", source, target,
                    strcmp(edge->kind, "memory") == 0 ? "sienna" : "black");
            if (edge->label[0] != '\0') {
                fputc(',', picture->stream);
                write_label(picture->stream, edge->label);
            }
            fputs("];\n", picture->stream);
        }
    }
}

void htgs_draw(const struct task_graph *graph, const struct view_options *options, FILE *stream)
{
    struct picture picture = {
        .graph = graph,
        .stream = stream,
        .is_coloured = options->color_by != NOT_GIVEN,
        .figure =
            options->color_by != NOT_GIVEN ? (enum htgs_figure)options->color_by : HTGS_COMPUTE,
        .edges = VECTOR_OF(struct task_edge_row),
        .boxes = VECTOR_OF(struct box),
        .first_boxes = allocate(graph->task_count + graph->junction_count + 1, sizeof(size_t)),
        .clusters = allocate(graph->graph_count, sizeof(struct cluster)),
        .label = VECTOR_OF(char),
    };

    list_boxes(&picture, options->all_threads);
    fill_clusters(&picture);
    picture.reference = find_reference(&picture);

    fputs("digraph { rankdir=\"TB\"\n"
          "forcelabels=true;\n"
          "node[shape=box, fontsize=10, fontname=\"Verdana\"];\n"
          "edge[fontsize=10, fontname=\"Verdana\"];\n"
          "graph [labelloc=top, labeljust=left, fontsize=12, fontname=\"Verdana\", pad=0.2, "
          "nodesep=0.4, ranksep=0.3];\n",
          stream);
    write_graphs(&picture);
    for (size_t i = 0; i < picture.edges.count; i++) {
        write_edge(&picture, vector_at(&picture.edges, i));
    }
    fputs("}\n", stream);

    vector_free(&picture.edges);
    vector_free(&picture.boxes);
    free(picture.first_boxes);
    free(picture.clusters);
    vector_free(&picture.label);
}
