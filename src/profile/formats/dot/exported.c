#include "profile/formats/dot/exported.h"

#include "base/memory.h"
#include "base/units.h"
#include "profile/formats/metric_names.h"

struct exported {
    const struct reading *reading;
    const struct dot_graph *graph;
    struct vector metrics; /* the builder's number for each of a node's values */
    int32_t *nodes;        /* and for each of the graph's nodes, or NO_NODE before its statement */
};

static const char *text_of(const struct dot_graph *graph, const struct dot_statement *statement,
                           const char *name)
{
    const char *value = dot_attribute(graph, statement, name);

    return value != NULL ? value : "";
}

bool exported_dot_is(const struct dot_graph *graph)
{
    return graph->statements.count > 0 &&
           strcmp(text_of(graph, graph->statements.items, "generator"), EXPORTED_DOT_MARK) == 0;
}

static bool fail_at(const struct exported *exported, const struct dot_statement *statement,
                    const char *cause, struct error *error)
{
    return FAIL(error, "%s:%u: %s", exported->reading->path, statement->line, cause);
}

static void add_metric(struct exported *exported, const struct dot_statement *statement)
{
    const struct dot_graph *graph = exported->graph;
    struct metric metric =
        metric_from_words(text_of(graph, statement, "metric"), text_of(graph, statement, "unit"),
                          text_of(graph, statement, "scope"), text_of(graph, statement, "combine"));

    *(int32_t *)vector_push(&exported->metrics) =
        builder_metric(exported->reading->builder, &metric);
}

static bool add_values(const struct exported *exported, int32_t node, const char *text)
{
    for (size_t i = 0; i < exported->metrics.count; i++) {
        char *end = NULL;
        double value = strtod(text, &end);

        if (end == text) {
            return false;
        }
        builder_add_value(exported->reading->builder, node,
                          *(const int32_t *)vector_at(&exported->metrics, i), value);
        text = end;
    }
    return *text == '\0';
}

static bool add_node(struct exported *exported, const struct dot_statement *statement,
                     struct error *error)
{
    const struct dot_graph *graph = exported->graph;
    const char *parent_id = dot_attribute(graph, statement, "parent");
    struct node node = {.name = text_of(graph, statement, "full_name"),
                        .label = text_of(graph, statement, "full_label"),
                        .type = text_of(graph, statement, "type"),
                        .file = text_of(graph, statement, "file"),
                        .module = text_of(graph, statement, "module")};
    int32_t parent = NO_NODE;
    uint32_t index = 0;
    uint64_t line = 0;

    if (parse_unsigned(text_of(graph, statement, "line"), &line) && line <= INT32_MAX) {
        node.line = (int32_t)line;
    }
    if (parent_id != NULL && string_set_find(&graph->nodes, parent_id, strlen(parent_id), &index)) {
        parent = exported->nodes[index];
    }
    if (parent_id != NULL && parent == NO_NODE) {
        return fail_at(exported, statement, "a node's parent is not declared before it", error);
    }

    exported->nodes[statement->node] = builder_node(exported->reading->builder, parent, &node);
    return add_values(exported, exported->nodes[statement->node],
                      text_of(graph, statement, "values")) ||
           fail_at(exported, statement, "a node does not have one value for each metric", error);
}

static bool add_call(const struct exported *exported, const struct dot_statement *statement,
                     struct error *error)
{
    int32_t caller = exported->nodes[statement->node];
    int32_t callee = exported->nodes[statement->head];

    if (caller == NO_NODE || callee == NO_NODE) {
        return fail_at(exported, statement, "an edge comes before one of its nodes", error);
    }
    builder_add_edge(exported->reading->builder, caller, callee,
                     dot_attribute(exported->graph, statement, "full_label"));
    return true;
}

bool exported_dot_read(const struct reading *reading, const struct dot_graph *graph,
                       struct error *error)
{
    struct exported exported = {reading, graph, VECTOR_OF(int32_t),
                                allocate(graph->nodes.count, sizeof(int32_t))};
    bool ok = true;

    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        exported.nodes[i] = NO_NODE;
    }
    for (size_t i = 0; ok && i < graph->statements.count; i++) {
        const struct dot_statement *statement = vector_at(&graph->statements, i);

        if (statement->kind == DOT_GRAPH && dot_attribute(graph, statement, "metric") != NULL) {
            add_metric(&exported, statement);
        } else if (statement->kind == DOT_NODE) {
            ok = add_node(&exported, statement, error);
        } else if (statement->kind == DOT_EDGE &&
                   strcmp(text_of(graph, statement, "type"), "call") == 0) {
            ok = add_call(&exported, statement, error);
        }
    }

    free(exported.nodes);
    vector_free(&exported.metrics);
    return ok;
}
