/* A call tree or graph for Graphviz. Labels are for people; other attributes hold the exact names
 * and values, which profile/formats/dot/exported.c reads back.
 */
#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "views/export/tree_export.h"
#include "views/formats/registry.h"
#include "views/writers/dot_text.h"
#include "views/writers/numbers.h"
#include "views/writers/symbols.h"

enum {
    LONGEST_CAPTION = 60, /* in bytes */
    MOST_CAPTION_GROUPS = 12,
};

static bool begins_character(char byte)
{
    return ((unsigned char)byte & 0xc0) != 0x80;
}

static void write_attribute(FILE *stream, const char *name, const char *value)
{
    if (*value != '\0') {
        fprintf(stream, ", %s=", name);
        dot_write_text(stream, value);
    }
}

/* Graphviz reads HTML entities in what it draws. */
static void append_caption(struct vector *caption, const char *text)
{
    for (size_t i = 0; text[i] != '\0'; i++) {
        if (i >= LONGEST_CAPTION && begins_character(text[i])) {
            text_append(caption, "...");
            return;
        }
        if (text[i] == '&') {
            text_append(caption, "&amp;");
        } else {
            vector_append(caption, &text[i], 1);
        }
    }
}

static void append_values(const struct hot_tree *tree, int32_t number, struct vector *caption)
{
    const struct hot_node *node = &tree->nodes[number];
    const struct measure *measure = &tree->measure;

    if (hot_tree_is_bare_caller(tree, number)) {
        return;
    }
    if (measure->inclusive != ABSENT_METRIC) {
        text_printf(caption, "\n%s", measure_spell(measure, node->subtotal).text);
        if (hot_tree_is_summed(tree) && strcmp(measure->unit, "%") != 0) {
            text_printf(caption, " (%s)", human_percent(hot_tree_share(tree, node->subtotal)).text);
        }
    }
    if (measure->self != ABSENT_METRIC) {
        text_printf(caption, "\nself %s", measure_spell(measure, node->self.value).text);
    }
}

static void append_groups(const struct tree_export *export, int32_t node, struct vector *caption)
{
    const struct measure *measure = &export->tree.measure;

    for (size_t group = 0; group < export->subset.groups.count; group++) {
        const struct pivot_column *column =
            pivot_column(&export->pivot, measure_main_metric(measure), (int32_t)group);
        if (group == MOST_CAPTION_GROUPS) {
            text_append(caption, "\n...");
            return;
        }

        text_append(caption, "\n");
        append_caption(caption, export_group_name(export, (int32_t)group));
        text_printf(caption, ": %s",
                    measure_spell(measure, pivot_value(&export->pivot, node, column)).text);
    }
}

/* From 0 to 1, and more than linear for small shares, of which a tree has many. */
static double heat_of(const struct hot_tree *tree, double value)
{
    double share = hot_tree_share(tree, value);

    return share > 0 ? sqrt(fmin(share, 1)) : 0;
}

static void write_looks(const struct tree_export *export, int32_t node, FILE *stream)
{
    const struct hot_tree *tree = &export->tree;
    const struct hot_node *hot = &tree->nodes[node];
    struct vector caption = VECTOR_OF(char);
    struct arena texts = {0};
    double own = tree->measure.self != ABSENT_METRIC ? hot->self.value : hot->subtotal;

    append_caption(&caption, human_symbol(&texts, profile_node(&export->profile, node)->label));
    arena_free(&texts);
    if (export->subset.group_key != NULL) {
        append_groups(export, node, &caption);
    } else {
        append_values(tree, node, &caption);
    }

    /* Hue, saturation and value: from white to a red on which black can still be read. */
    fprintf(stream, "fillcolor=\"0.03 %.2f 1\", label=", 0.75 * heat_of(tree, own));
    dot_write_text(stream, text_string(&caption));
    vector_free(&caption);
}

static void write_node(const struct tree_export *export, size_t place, FILE *stream)
{
    const struct node_row *node = profile_node(&export->profile, export_node(export, place));
    struct vector values = VECTOR_OF(char);

    for (size_t i = 0; i < export->columns.count; i++) {
        double value = pivot_value(&export->pivot, node->node, export_column(export, i)->source);
        text_printf(&values, "%s%s", i > 0 ? " " : "", exact_real(value).text);
    }

    fprintf(stream, "  n%zu [", place);
    write_looks(export, node->node, stream);
    write_attribute(stream, "full_name", node->name);
    write_attribute(stream, "full_label", node->label);
    write_attribute(stream, "type", node->type);
    write_attribute(stream, "file", node->file);
    write_attribute(stream, "line", node->line > 0 ? exact_real(node->line).text : "");
    write_attribute(stream, "module", node->module);
    write_attribute(stream, "values", text_string(&values));
    if (node->parent != NO_NODE) {
        fprintf(stream, ", parent=n%" PRId32, export->places[node->parent]);
    }
    fputs("];\n", stream);
    vector_free(&values);
}

/* Leaves the attributes open. */
static void begin_edge(const struct tree_export *export, int32_t caller, int32_t callee,
                       FILE *stream)
{
    const struct hot_node *nodes = export->tree.nodes;
    double heat = heat_of(&export->tree, fmin(nodes[caller].weight, nodes[callee].weight));

    fprintf(stream, "  n%" PRId32 " -> n%" PRId32 " [penwidth=%.1f", export->places[caller],
            export->places[callee], 0.5 + 3 * heat);
}

static void write_edges(const struct tree_export *export, FILE *stream)
{
    const struct edge_row *edges = export->profile.edges.rows.items;
    struct vector is_joined = VECTOR_OF(bool); /* to its parent, by an edge of /edges */
    struct vector caption = VECTOR_OF(char);

    vector_resize(&is_joined, profile_node_count(&export->profile));
    for (size_t i = 0; i < export->profile.edges.rows.count; i++) {
        const struct edge_row *edge = &edges[i];
        if (export->places[edge->caller] == NOT_KEPT || export->places[edge->callee] == NOT_KEPT) {
            continue;
        }

        *(bool *)vector_at(&is_joined, (size_t)edge->callee) |=
            profile_node(&export->profile, edge->callee)->parent == edge->caller;
        caption.count = 0;
        append_caption(&caption, edge->label);
        begin_edge(export, edge->caller, edge->callee, stream);
        write_attribute(stream, "label", text_string(&caption));
        write_attribute(stream, "full_label", edge->label);
        fputs(", type=call];\n", stream);
    }

    for (size_t place = 0; place < export->order.count; place++) {
        const struct node_row *node = profile_node(&export->profile, export_node(export, place));
        if (node->parent != NO_NODE && !*(bool *)vector_at(&is_joined, (size_t)node->node)) {
            begin_edge(export, node->parent, node->node, stream);
            fputs("];\n", stream);
        }
    }
    vector_free(&caption);
    vector_free(&is_joined);
}

static bool write_graph(const struct tree_export *export, FILE *stream, struct error *error)
{
    (void)error;
    fputs("digraph profile {\n"
          "  graph [generator=\"shardprof call tree\", ranksep=0.3];\n"
          "  node [shape=box, style=\"filled,rounded\", fontname=Helvetica, fontsize=11];\n"
          "  edge [color=gray35, fontname=Helvetica, fontsize=9];\n",
          stream);

    for (size_t i = 0; i < export->columns.count; i++) {
        const struct metric_row *metric = &export_column(export, i)->metric;

        fputs("  graph [metric=", stream);
        dot_write_text(stream, metric->name);
        write_attribute(stream, "unit", metric->unit);
        write_attribute(stream, "scope", metric->scope);
        write_attribute(stream, "combine", metric->combine);
        fputs("];\n", stream);
    }
    for (size_t place = 0; place < export->order.count; place++) {
        write_node(export, place, stream);
    }
    write_edges(export, stream);
    fputs("}\n", stream);
    return true;
}

static bool write_view(struct result *result, const struct view_options *options, FILE *stream,
                       struct error *error)
{
    bool is_drawn = false;

    for (const struct format_hooks *const *hooks = all_format_hooks; !is_drawn && *hooks != NULL;
         hooks++) {
        if ((*hooks)->draw != NULL && !(*hooks)->draw(result, options, stream, &is_drawn, error)) {
            return false;
        }
    }
    return is_drawn || export_tree(result, options, ALL_METRICS, write_graph, stream, error);
}

const struct view dot_view = {
    .name = "dot",
    .summary = "a call tree, a call graph or an HTGS task graph, for Graphviz",
    .kinds = FOR_PROFILES,
    .flags = TREE_EXPORT_FLAGS " per-rank color-by all-threads",
    .write = write_view,
};
