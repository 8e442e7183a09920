#include "profile/formats/htgs/dot.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"
#include "profile/formats/htgs/labels.h"
#include "syntax/dot.h"

/* What HTGS draws besides tasks and connectors, by the start of its label. */
static const struct {
    const char *label;
    const char *kind;
} JUNCTIONS[] = {
    {"Graph Input", "input"},
    {"Graph Output", "output"},
    {"Execution Pipeline Bookkeeper", "pipeline"},
};

/* A node of the file. It may have many statements, of which the first says where it belongs. */
struct vertex {
    const struct dot_statement *labelled; /* the last with a label, or NULL */
    bool is_declared;
    bool stands_bare; /* in "ID;", as only tasks do */
    bool is_task;
    int32_t graph;
    int32_t number; /* of its task or junction */
    size_t first_link;
    size_t link_count;
};

/* One end's view of an edge. All members are 32 bits, so links are compared as bytes. */
struct link {
    uint32_t vertex;
    uint32_t is_memory;
    uint32_t is_output;
    uint32_t neighbour;
};

struct drawing {
    struct htgs_profile *profile;
    const char *path;
    struct dot_graph dot;
    struct vertex *vertices;
    struct vector order; /* of uint32_t: the vertices, those declared first */
    int32_t *graph_of_subgraph;
    struct vector links; /* by vertex, data before memory */
    int32_t number_count;
};

bool htgs_head_is_dot(const char *head)
{
    return dot_head_is_digraph(head) && strstr(head, "rankdir=\"TB\"") != NULL &&
           strstr(head, "forcelabels=true;") != NULL;
}

static const struct dot_statement *statement_at(const struct drawing *drawing, size_t index)
{
    return vector_at(&drawing->dot.statements, index);
}

static struct vertex *vertex_in_order(const struct drawing *drawing, size_t index)
{
    return &drawing->vertices[*(const uint32_t *)vector_at(&drawing->order, index)];
}

static const char *attribute(const struct drawing *drawing, const struct dot_statement *statement,
                             const char *name)
{
    const char *value = statement != NULL ? dot_attribute(&drawing->dot, statement, name) : NULL;

    return value != NULL ? value : "";
}

static bool is_sienna(const struct drawing *drawing, const struct dot_statement *statement)
{
    return strcmp(attribute(drawing, statement, "color"), "sienna") == 0;
}

static bool fail_at(const struct drawing *drawing, const struct dot_statement *statement,
                    struct error *error)
{
    return FAIL(error, "%s:%" PRIu32 ": %s", drawing->path, statement->line, error->text);
}

/* Graphs */

/* A coloured file opens each cluster again at its end, outside those that hold it. */
static bool number_graphs(struct drawing *drawing, struct error *error)
{
    const struct dot_subgraph *subgraphs = drawing->dot.subgraphs.items;
    struct string_set clusters = {0};
    bool ok = true;

    for (size_t i = 1; ok && i < drawing->dot.subgraphs.count; i++) {
        const char *name = subgraphs[i].name;
        int32_t *graph = &drawing->graph_of_subgraph[i];
        int32_t parent = drawing->graph_of_subgraph[subgraphs[i].parent];

        *graph = parent;
        if (text_starts_with(name, "cluster")) {
            *graph = (int32_t)string_set_intern(&clusters, name, strlen(name)) + 1;
            ok = (size_t)*graph < drawing->profile->graphs.count ||
                 htgs_add_graph(drawing->profile, parent, graph, error);
        }
    }
    string_set_free(&clusters);
    return ok || FAIL(error, "%s: %s", drawing->path, error->text);
}

static bool describe_graph(const struct drawing *drawing, const struct dot_statement *statement,
                           struct error *error)
{
    int32_t number = drawing->graph_of_subgraph[statement->subgraph];
    struct task_graph_row *graph = vector_at(&drawing->profile->graphs, (size_t)number);
    const char *label = dot_attribute(&drawing->dot, statement, "label");

    if (number > 0 && strcmp(attribute(drawing, statement, "color"), "forestgreen") == 0) {
        graph->kind = "nested";
    }
    return label == NULL || htgs_parse_graph_label(label, graph, &drawing->profile->texts, error) ||
           fail_at(drawing, statement, error);
}

/* Vertices */

static void declare_vertex(struct drawing *drawing, const struct dot_statement *statement)
{
    struct vertex *vertex = &drawing->vertices[statement->node];

    if (!vertex->is_declared) {
        vertex->is_declared = true;
        vertex->graph = drawing->graph_of_subgraph[statement->subgraph];
        vector_append(&drawing->order, &statement->node, 1);
    }
    vertex->stands_bare |= statement->attribute_count == 0;
    if (dot_attribute(&drawing->dot, statement, "label") != NULL) {
        vertex->labelled = statement;
    }
}

static void add_links(struct drawing *drawing, const struct dot_statement *edge)
{
    uint32_t is_memory = is_sienna(drawing, edge);
    const struct link links[] = {
        {edge->node, is_memory, true, edge->head},
        {edge->head, is_memory, false, edge->node},
    };

    vector_append(&drawing->links, links, COUNT_OF(links));
}

static bool read_statements(struct drawing *drawing, struct error *error)
{
    for (size_t i = 0; i < drawing->dot.statements.count; i++) {
        const struct dot_statement *statement = statement_at(drawing, i);

        if (statement->kind == DOT_NODE) {
            declare_vertex(drawing, statement);
        } else if (statement->kind == DOT_EDGE) {
            add_links(drawing, statement);
        } else if (statement->kind == DOT_GRAPH && !describe_graph(drawing, statement, error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < drawing->dot.nodes.count; i++) {
        if (!drawing->vertices[i].is_declared) {
            vector_append(&drawing->order, &i, 1);
        }
    }
    return true;
}

/* NULL for a task. */
static const char *junction_kind(const struct drawing *drawing, const struct vertex *vertex)
{
    const char *label = attribute(drawing, vertex->labelled, "label");

    if (vertex->labelled == NULL) {
        return vertex->stands_bare ? "other" : "connector";
    }
    if (vertex->stands_bare || text_starts_with(label, "Bookkeeper") ||
        strstr(label, "\ncomputeTime: ") != NULL) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(JUNCTIONS); i++) {
        if (text_starts_with(label, JUNCTIONS[i].label)) {
            return JUNCTIONS[i].kind;
        }
    }
    if (is_sienna(drawing, vertex->labelled)) {
        return "memory";
    }
    return strcmp(attribute(drawing, vertex->labelled, "style"), "rounded") == 0 ? "connector"
                                                                                 : "other";
}

/* A task's own name may end in " x2", so one name without a count shows that none has one. */
static bool read_threads(struct drawing *drawing, struct error *error)
{
    struct htgs_profile *profile = drawing->profile;
    size_t length = 0;

    profile->is_averaged = true;
    for (size_t i = 0; i < drawing->order.count; i++) {
        struct vertex *vertex = vertex_in_order(drawing, i);
        struct task_row thread = htgs_blank_thread();

        vertex->is_task = junction_kind(drawing, vertex) == NULL;
        if (!vertex->is_task) {
            continue;
        }
        if (!htgs_parse_task_label(attribute(drawing, vertex->labelled, "label"), &thread,
                                   &profile->texts, error)) {
            return fail_at(drawing, vertex->labelled, error);
        }
        thread.graph = vertex->graph;
        profile->is_averaged &= htgs_split_thread_count(thread.name, &thread.threads, &length);
        vector_append(&profile->threads, &thread, 1);
    }
    return true;
}

/* Tasks */

static int compare_links(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct link));
}

static void index_links(struct drawing *drawing)
{
    const struct link *links = drawing->links.items;

    vector_sort(&drawing->links, compare_links);
    for (size_t i = drawing->links.count; i-- > 0;) {
        drawing->vertices[links[i].vertex].first_link = i;
        drawing->vertices[links[i].vertex].link_count++;
    }
}

/* The threads of a task share their graph, name and connectors. Memory edges count only for a
 * memory manager, which has no others.
 */
static void make_task_key(const struct drawing *drawing, const struct vertex *vertex,
                          const char *name, struct vector *key)
{
    const struct link *links = drawing->links.items;
    size_t first = vertex->first_link;

    key->count = 0;
    pack_number(key, (uint64_t)vertex->graph);
    pack_text(key, name);
    for (size_t i = first; i < first + vertex->link_count; i++) {
        if (links[i].is_memory == links[first].is_memory &&
            (i == first || compare_links(&links[i - 1], &links[i]) != 0)) {
            pack_number(key, 2 * (uint64_t)links[i].neighbour + links[i].is_output);
        }
    }
}

static void number_tasks(struct drawing *drawing)
{
    struct htgs_profile *profile = drawing->profile;
    struct task_row *thread = profile->threads.items;
    struct string_set keys = {0};
    struct vector key = VECTOR_OF(char);
    size_t length = 0;

    for (size_t i = 0; i < drawing->order.count; i++) {
        struct vertex *vertex = vertex_in_order(drawing, i);
        if (!vertex->is_task) {
            continue;
        }

        if (profile->is_averaged &&
            htgs_split_thread_count(thread->name, &thread->threads, &length)) {
            thread->name = arena_copy(&profile->texts, thread->name, length);
            vertex->number = drawing->number_count++;
        } else {
            make_task_key(drawing, vertex, thread->name, &key);
            vertex->number = (int32_t)string_set_intern(&keys, key.items, key.count);
            drawing->number_count = (int32_t)keys.count;
        }
        thread++->task = vertex->number;
    }
    vector_free(&key);
    string_set_free(&keys);
}

/* Junctions and edges */

static const char *kept_label(const struct drawing *drawing, const struct dot_statement *statement)
{
    return text_trim(
        arena_duplicate(&drawing->profile->texts, attribute(drawing, statement, "label")));
}

static void add_junctions(struct drawing *drawing)
{
    for (size_t i = 0; i < drawing->order.count; i++) {
        struct vertex *vertex = vertex_in_order(drawing, i);

        if (!vertex->is_task) {
            vertex->number = drawing->number_count++;
            struct task_junction_row row = {0, vertex->number, vertex->graph,
                                            junction_kind(drawing, vertex),
                                            kept_label(drawing, vertex->labelled)};
            vector_append(&drawing->profile->junctions, &row, 1);
        }
    }
}

/* Each thread of a task repeats its edges. */
static void add_edges(const struct drawing *drawing)
{
    struct string_set known = {0};

    for (size_t i = 0; i < drawing->dot.statements.count; i++) {
        const struct dot_statement *edge = statement_at(drawing, i);
        if (edge->kind != DOT_EDGE) {
            continue;
        }

        struct task_edge_row row = {
            0, drawing->vertices[edge->node].number, drawing->vertices[edge->head].number,
            is_sienna(drawing, edge) ? "memory" : "data", kept_label(drawing, edge)};
        char *key = format_text("%d %d %s %s", row.source, row.target, row.kind, row.label);
        if (string_set_intern(&known, key, strlen(key)) == drawing->profile->edges.count) {
            vector_append(&drawing->profile->edges, &row, 1);
        }
        free(key);
    }
    string_set_free(&known);
}

static bool interpret(struct drawing *drawing, struct error *error)
{
    drawing->vertices = allocate(drawing->dot.nodes.count, sizeof *drawing->vertices);
    drawing->graph_of_subgraph =
        allocate(drawing->dot.subgraphs.count, sizeof *drawing->graph_of_subgraph);
    if (!number_graphs(drawing, error) || !read_statements(drawing, error) ||
        !read_threads(drawing, error)) {
        return false;
    }

    index_links(drawing);
    number_tasks(drawing);
    add_junctions(drawing);
    add_edges(drawing);
    return true;
}

bool htgs_read_dot(struct htgs_profile *profile, const char *path, struct error *error)
{
    struct drawing drawing = {
        .profile = profile,
        .path = path,
        .order = VECTOR_OF(uint32_t),
        .links = VECTOR_OF(struct link),
    };
    bool ok = dot_load(&drawing.dot, path, error) && interpret(&drawing, error);

    dot_free(&drawing.dot);
    free(drawing.vertices);
    free(drawing.graph_of_subgraph);
    vector_free(&drawing.order);
    vector_free(&drawing.links);
    return ok;
}
