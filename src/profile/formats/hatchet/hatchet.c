/* Hatchet's literal JSON, which Triton's Proton writes too: an array of nested nodes. */
#include "base/map.h"
#include "base/text.h"
#include "profile/formats/json_reading.h"
#include "profile/formats/metric_names.h"
#include "profile/formats/registry.h"
#include "syntax/json_head.h"

static const char NODE_ID[] = "_hatchet_nid";

struct numbered_node {
    uint32_t id;
    int32_t node;
    const char *name;
};

struct literal {
    struct builder *builder;
    struct json_document *document;
    const cJSON *descriptions; /* of the metrics, in a file that shardprof wrote */
    struct metric_pairs pairs;
    struct string_set metric_names;
    struct vector metrics; /* the builder's number for each of those names */
    struct map numbered;
    struct vector edges;
    bool is_graph;
};

static bool has_content(const struct candidate *candidate)
{
    return json_head_has_member(candidate->head, "[{", "frame") ||
           json_head_has_member(candidate->head, "[{", "metrics") ||
           json_head_has_member(candidate->head, "[{", "children");
}

static bool is_node(const cJSON *item)
{
    return json_member(item, "frame") != NULL || json_member(item, "metrics") != NULL;
}

/* Hatchet puts the line of the call before a function that came from HPCToolkit. */
static const char *without_call_site(const char *name)
{
    size_t digits = strspn(name, "0123456789");

    return digits > 0 && name[digits] == ':' && name[digits + 1] != '\0' ? name + digits + 1 : name;
}

static bool describe(struct literal *literal, const cJSON *item, struct node *node,
                     struct error *error)
{
    const cJSON *frame = json_member(item, "frame");
    const cJSON *line = json_member(frame, "line");

    *node = json_described_node(frame);
    if (*node->name == '\0') {
        node->name = json_text(item, "name", json_text(frame, "name", NULL));
    }
    if (node->name == NULL && node->file != NULL && line != NULL) {
        node->name = arena_format(&literal->document->arena, "%s%s:%s",
                                  strcmp(node->type, "loop") == 0 ? "Loop@" : "",
                                  basename(node->file), json_display(literal->document, line));
    }
    if (node->name == NULL) {
        return JSON_FAIL(literal->document, item, error, "a node has no name");
    }
    node->label = strcmp(node->type, "function") == 0 ? without_call_site(node->name) : NULL;
    node->label = json_text(item, "shardprof_label", node->label);
    return true;
}

static int32_t metric_named(struct literal *literal, const char *name)
{
    uint32_t index = string_set_intern(&literal->metric_names, name, strlen(name));

    if (index == literal->metrics.count) {
        const cJSON *description = json_member(literal->descriptions, name);
        struct metric metric =
            description != NULL ? json_described_metric(description) : metric_from_name(name);
        int32_t number = metric_pairs_add(&literal->pairs, literal->builder, &metric);
        vector_append(&literal->metrics, &number, 1);
    }
    return *(const int32_t *)vector_at(&literal->metrics, index);
}

static void add_contents(struct literal *literal, int32_t node, const cJSON *item,
                         const cJSON *metrics)
{
    static const char *const COLUMNS[] = {"name", "type", "file", "line", "module", NULL};
    struct builder *builder = literal->builder;
    struct json_document *document = literal->document;

    for (const cJSON *member = metrics->child; member != NULL; member = member->next) {
        if (strcmp(member->string, NODE_ID) == 0 || cJSON_IsNull(member)) {
            continue;
        }
        if (cJSON_IsNumber(member)) {
            builder_add_value(builder, node, metric_named(literal, member->string),
                              member->valuedouble);
        } else {
            builder_add_attribute(builder, node, member->string, json_display(document, member));
        }
    }
    json_add_attributes(builder, node, document, json_member(item, "frame"), COLUMNS);
    json_add_attributes(builder, node, document, json_member(item, "attributes"),
                        (const char *const[]){NULL});
}

static bool read_node(struct literal *literal, struct json_visit visit, int32_t *node,
                      struct error *error)
{
    const cJSON *metrics =
        json_require(literal->document, visit.item, "metrics", cJSON_Object, error);
    struct numbered_node unnumbered = {0};
    struct numbered_node *numbered = &unnumbered;
    struct node description;
    uint32_t id = 0;

    if (metrics == NULL || !describe(literal, visit.item, &description, error)) {
        return false;
    }
    if (json_whole_number(json_member(metrics, NODE_ID), UINT32_MAX, &id)) {
        numbered = map_enter(&literal->numbered, &id, NULL);
    }

    if (numbered->name == NULL) {
        numbered->name = description.name;
        numbered->node = builder_node(literal->builder, visit.parent, &description);
        add_contents(literal, numbered->node, visit.item, metrics);
    } else if (strcmp(numbered->name, description.name) == 0) {
        literal->is_graph = true;
    } else {
        return JSON_FAIL(literal->document, metrics, error, "%s %u belongs to both '%s' and '%s'",
                         NODE_ID, id, numbered->name, description.name);
    }

    *node = numbered->node;
    if (visit.parent != NO_NODE) {
        vector_append(&literal->edges, &(struct edge_row){visit.parent, *node, NULL}, 1);
    }
    return true;
}

static bool read_nodes(struct literal *literal, struct error *error)
{
    struct json_document *document = literal->document;
    struct vector pending = VECTOR_OF(struct json_visit);
    struct json_visit visit;
    bool ok = true;

    json_visit_later(&pending, document->root->child, NO_NODE);
    while (ok && json_visit_next(&pending, &visit)) {
        int32_t node = NO_NODE;

        if (visit.parent == NO_NODE && cJSON_IsObject(visit.item) && !is_node(visit.item) &&
            json_member(visit.item, "children") == NULL) {
            /* Proton's table of devices. */
            json_add_metadata(literal->builder, document, visit.item, (const char *const[]){NULL});
        } else {
            ok = read_node(literal, visit, &node, error) &&
                 json_visit_children(&pending, document, visit.item, node, error);
        }
    }
    vector_free(&pending);
    return ok;
}

static bool interpret(struct reading *reading, struct json_document *document, struct error *error)
{
    const cJSON *root = document->root;

    if (!cJSON_IsArray(root) || (root->child != NULL && !is_node(root->child))) {
        reading->is_foreign = true;
        return JSON_FAIL(document, root, error,
                         "expected an array of nodes, each with \"frame\" and \"metrics\"");
    }

    struct literal literal = {.builder = reading->builder,
                              .document = document,
                              .descriptions = json_member(root->child, "shardprof_metrics"),
                              .pairs = metric_pairs_make(),
                              .metrics = VECTOR_OF(int32_t),
                              .numbered = MAP_OF(struct numbered_node, uint32_t),
                              .edges = VECTOR_OF(struct edge_row)};
    bool ok = read_nodes(&literal, error);

    for (size_t i = 0; literal.is_graph && i < literal.edges.count; i++) {
        const struct edge_row *edge = vector_at(&literal.edges, i);
        builder_add_edge(reading->builder, edge->caller, edge->callee, NULL);
    }
    metric_pairs_complete(&literal.pairs, reading->builder);

    metric_pairs_free(&literal.pairs);
    string_set_free(&literal.metric_names);
    vector_free(&literal.metrics);
    map_free(&literal.numbered);
    vector_free(&literal.edges);
    return ok;
}

static bool read_unit(struct reading *reading, struct error *error)
{
    return json_read_unit(reading, interpret, error);
}

const struct format hatchet_format = {
    .name = "hatchet",
    .has_content = has_content,
    .extensions = (const char *const[]){".hatchet", NULL},
    .read = read_unit,
};
