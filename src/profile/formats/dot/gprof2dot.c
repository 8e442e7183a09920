/* The call graphs that gprof2dot writes. All that is measured is in the labels.
 *
 * A function has many callers, or none, so every node is a root and the calls are edges.
 */
#include "base/memory.h"
#include "base/text.h"
#include "profile/formats/dot/exported.h"
#include "profile/formats/dot/label.h"
#include "profile/formats/registry.h"

/* A node's declarations, merged as Graphviz merges them. */
struct function {
    const char *label;
    const char *file;
    uint32_t line; /* of the DOT file */
    int32_t node;
};

static bool has_content(const struct candidate *candidate)
{
    static const char *const MARKS[] = {"%)", "%\\n", "%\"", "nodesep=0.125", EXPORTED_DOT_MARK};

    if (!dot_head_is_digraph(candidate->head)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        if (strstr(candidate->head, MARKS[i]) != NULL) {
            return true;
        }
    }
    return false;
}

/* Returns whether the label gave a time. */
static bool add_function(struct builder *builder, const char *id, struct function *function,
                         const struct time_format *format)
{
    char *text = duplicate_text(function->label != NULL ? function->label : "");
    struct dot_label label = dot_label_parse(text, format);

    function->node = builder_node(builder, NO_NODE,
                                  &(struct node){.name = id,
                                                 .label = label.function,
                                                 .type = "function",
                                                 .file = function->file,
                                                 .module = label.module});
    if (label.process != NULL) {
        builder_add_attribute(builder, function->node, "process", label.process);
    }
    for (enum figure i = 0; i < FIGURE_COUNT; i++) {
        if (label.has_value[i]) {
            struct metric metric = dot_figure_metric(i, format);
            builder_add_value(builder, function->node, builder_metric(builder, &metric),
                              label.values[i]);
        }
    }
    if (!label.has_time) {
        builder_warn(builder, "node_without_time", "a node's label gives no time; it counts as 0",
                     function->line);
    }
    free(text);
    return label.has_time;
}

static void merge_declarations(const struct dot_graph *graph, struct function *functions)
{
    for (size_t i = 0; i < graph->statements.count; i++) {
        const struct dot_statement *statement = vector_at(&graph->statements, i);

        if (statement->kind == DOT_NODE) {
            struct function *function = &functions[statement->node];
            const char *label = dot_attribute(graph, statement, "label");
            const char *file = dot_attribute(graph, statement, "tooltip");

            function->label = label != NULL ? label : function->label;
            function->file = file != NULL ? file : function->file;
            function->line = statement->line;
        }
    }
}

/* The first label proposes a format, which holds if every other has a time written in it. */
static struct time_format find_time_format(const struct function *functions, uint32_t count)
{
    struct time_format format = {0};

    for (uint32_t i = 0; i < count; i++) {
        const char *label = functions[i].label;

        if (label == NULL || strchr(label, '\n') == NULL) {
            continue;
        }
        if (!format.is_known) {
            format = dot_label_time_format(label);
        }

        char *text = duplicate_text(label);
        struct dot_label parsed = dot_label_parse(text, &format);
        free(text);
        if (!format.is_known ||
            !(parsed.has_value[FIGURE_TOTAL] || parsed.has_value[FIGURE_SELF])) {
            return (struct time_format){0};
        }
    }
    return format;
}

static bool add_graph(struct reading *reading, const struct dot_graph *graph, struct error *error)
{
    struct function *functions = allocate(graph->nodes.count, sizeof *functions);
    bool has_time = false;

    merge_declarations(graph, functions);

    struct time_format format = find_time_format(functions, graph->nodes.count);
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        has_time |= add_function(reading->builder, string_set_text(&graph->nodes, i), &functions[i],
                                 &format);
    }
    for (size_t i = 0; i < graph->statements.count; i++) {
        const struct dot_statement *edge = vector_at(&graph->statements, i);

        if (edge->kind == DOT_EDGE) {
            builder_add_edge(reading->builder, functions[edge->node].node,
                             functions[edge->head].node, dot_attribute(graph, edge, "label"));
        }
    }
    free(functions);

    reading->is_foreign = !has_time;
    return has_time ||
           FAIL(error, "%s: no node's label gives a time, as gprof2dot's do", reading->path);
}

static bool read_unit(struct reading *reading, struct error *error)
{
    struct dot_graph graph;
    bool ok = dot_load(&graph, reading->path, error) &&
              (exported_dot_is(&graph) ? exported_dot_read(reading, &graph, error)
                                       : add_graph(reading, &graph, error));

    dot_free(&graph);
    return ok;
}

const struct format gprof2dot_format = {
    .name = "dot",
    .has_content = has_content,
    .read = read_unit,
};
