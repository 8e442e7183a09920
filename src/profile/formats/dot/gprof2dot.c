/* The call graphs that gprof2dot writes. All that is measured is in the labels.
 *
 * A function has many callers, or none, so every node is a root and the calls are edges.
 */
#include "base/memory.h"
#include "base/text.h"
#include "profile/formats/dot/exported.h"
#include "profile/formats/registry.h"

#define TIMES_SIGN "\xc3\x97"

/* A label ends with lines that are a number between two such texts. */
static const struct shape {
    const char *before;
    const char *after;
    struct metric metric;
} SHAPES[] = {
    {"", "%", {"time (inc)", "%", SCOPE_INCLUSIVE, COMBINE_SUM, false}},
    {"(", "%)", {"time", "%", SCOPE_EXCLUSIVE, COMBINE_SUM, false}},
    {"", TIMES_SIGN, {"calls", NULL, SCOPE_NONE, COMBINE_SUM, true}},
    {"", "", {"absolute time (inc)", NULL, SCOPE_INCLUSIVE, COMBINE_SUM, true}},
    {"(", ")", {"absolute time", NULL, SCOPE_EXCLUSIVE, COMBINE_SUM, true}},
};

struct label {
    const char *process;
    const char *module;
    const char *function;
    bool has_value[COUNT_OF(SHAPES)];
    double values[COUNT_OF(SHAPES)];
    bool has_time;
};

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

    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        if (strstr(candidate->head, MARKS[i]) != NULL) {
            return dot_head_is_digraph(candidate->head);
        }
    }
    return false;
}

static bool has_shape(const char *line, const struct shape *shape, double *value)
{
    if (!text_starts_with(line, shape->before)) {
        return false;
    }

    const char *number = line + strlen(shape->before);
    size_t length = strspn(number, "0123456789.e+-");
    char *end = NULL;
    *value = strtod(number, &end);

    /* perf names a function without a symbol by its address, which may be all digits. */
    bool may_be_address = *shape->after == '\0' && strpbrk(number, ".+-") == NULL;
    return length > 0 && end == number + length && strcmp(end, shape->after) == 0 &&
           !may_be_address;
}

static bool take_value(struct label *label, const char *line)
{
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
        double value = 0;

        if (has_shape(line, &SHAPES[i], &value)) {
            /* --show-samples puts a second count before that of the calls. */
            label->values[i] = label->has_value[i] ? label->values[i] : value;
            label->has_value[i] = true;
            label->has_time |= SHAPES[i].metric.scope != SCOPE_NONE;
            return true;
        }
    }
    return false;
}

/* Before the values come a process and a module, both optional, and then the function. --wrap may
 * have broken that over lines, of which the first then holds a character that no module has.
 */
static struct label parse_label(char *text)
{
    struct label label = {0};
    char *end = strrchr(text, '\n');

    while (end != NULL && (end[1] == '\0' || take_value(&label, end + 1))) {
        *end = '\0';
        end = memrchr(text, '\n', (size_t)(end - text));
    }

    while ((end = strchr(text, '\n')) != NULL && text[strcspn(text, " (<,:\n")] == '\n') {
        *end = '\0';
        label.process = label.module;
        label.module = text;
        text = end + 1;
    }

    for (; end != NULL; end = strchr(end, '\n')) {
        *end = ' ';
    }
    label.function = *text != '\0' ? text : NULL;
    return label;
}

/* Returns whether the label gave a time. */
static bool add_function(struct builder *builder, const char *id, struct function *function)
{
    char *text = duplicate_text(function->label != NULL ? function->label : "");
    struct label label = parse_label(text);

    function->node = builder_node(builder, NO_NODE,
                                  &(struct node){.name = id,
                                                 .label = label.function,
                                                 .type = "function",
                                                 .file = function->file,
                                                 .module = label.module});
    if (label.process != NULL) {
        builder_add_attribute(builder, function->node, "process", label.process);
    }
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
        if (label.has_value[i]) {
            builder_add_value(builder, function->node, builder_metric(builder, &SHAPES[i].metric),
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

static bool add_graph(struct reading *reading, const struct dot_graph *graph, struct error *error)
{
    struct function *functions = allocate(graph->nodes.count, sizeof *functions);
    bool has_time = false;

    merge_declarations(graph, functions);
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        has_time |=
            add_function(reading->builder, string_set_text(&graph->nodes, i), &functions[i]);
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
