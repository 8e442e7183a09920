#include "profile/tree/call_tree.h"

#include "base/text.h"
#include "profile/tree/batch.h"

/* The entries hold numbers of the tree's texts, where 0 is "". */

struct node_key {
    int32_t parent;
    uint32_t name;
    uint32_t label;
    uint32_t distinction;
};

struct node_entry {
    struct node_key key;
    uint32_t type;
    uint32_t file;
    uint32_t module;
    int32_t line;
};

struct metric_key {
    uint32_t name;
    uint32_t unit;
    enum scope scope;
};

struct metric_entry {
    struct metric_key key;
    enum combine combine;
    uint32_t is_derived;
};

struct attribute_entry {
    int32_t node;
    uint32_t key;
    uint32_t value;
};

struct edge_key {
    int32_t caller;
    int32_t callee;
};

struct edge_entry {
    struct edge_key key;
    uint32_t label;
};

struct renumbering renumbering_make(void)
{
    return (struct renumbering){VECTOR_OF(int32_t), VECTOR_OF(int32_t)};
}

void renumbering_free(struct renumbering *renumbering)
{
    vector_free(&renumbering->nodes);
    vector_free(&renumbering->metrics);
}

struct call_tree call_tree_make(void)
{
    struct call_tree tree = {
        .nodes = MAP_OF(struct node_entry, struct node_key),
        .metrics = MAP_OF(struct metric_entry, struct metric_key),
        .attributes = MAP_OF(struct attribute_entry, struct attribute_entry),
        .edges = MAP_OF(struct edge_entry, struct edge_key),
    };

    string_set_intern(&tree.texts, "", 0);
    return tree;
}

void call_tree_free(struct call_tree *tree)
{
    string_set_free(&tree->texts);
    map_free(&tree->nodes);
    map_free(&tree->metrics);
    map_free(&tree->attributes);
    map_free(&tree->edges);
}

static uint32_t intern(struct call_tree *tree, const char *text)
{
    return text != NULL ? string_set_intern(&tree->texts, text, strlen(text)) : 0;
}

static const char *text_of(const struct call_tree *tree, uint32_t number)
{
    return string_set_text(&tree->texts, number);
}

int32_t call_tree_add_node(struct call_tree *tree, int32_t parent, const struct node *node)
{
    uint32_t name = intern(tree, node->name);
    uint32_t label = node->label != NULL ? intern(tree, node->label) : name;
    struct node_key key = {parent, name, label, intern(tree, node->distinction)};
    bool is_new = false;
    struct node_entry *entry = map_enter(&tree->nodes, &key, &is_new);

    if (is_new) {
        entry->type = intern(tree, node->type);
        entry->file = intern(tree, node->file);
        entry->module = intern(tree, node->module);
        entry->line = node->line;
    }
    return (int32_t)map_index_of(&tree->nodes, entry);
}

int32_t call_tree_add_metric(struct call_tree *tree, const struct metric *metric)
{
    struct metric_key key = {intern(tree, metric->name), intern(tree, metric->unit), metric->scope};
    bool is_new = false;
    struct metric_entry *entry = map_enter(&tree->metrics, &key, &is_new);

    if (is_new) {
        entry->combine = metric->combine;
    }
    entry->is_derived = metric->is_derived && (is_new || entry->is_derived);
    return (int32_t)map_index_of(&tree->metrics, entry);
}

void call_tree_add_attribute(struct call_tree *tree, int32_t node, const char *key,
                             const char *value)
{
    struct attribute_entry entry = {node, intern(tree, key), intern(tree, value)};

    map_enter(&tree->attributes, &entry, NULL);
}

void call_tree_add_edge(struct call_tree *tree, int32_t caller, int32_t callee, const char *label)
{
    bool is_new = false;
    struct edge_entry *entry = map_enter(&tree->edges, &(struct edge_key){caller, callee}, &is_new);

    if (is_new) {
        entry->label = intern(tree, label);
    }
}

int32_t call_tree_parent(const struct call_tree *tree, int32_t number)
{
    const struct node_entry *entry = vector_at(&tree->nodes.entries, (size_t)number);

    return entry->key.parent;
}

struct node call_tree_node(const struct call_tree *tree, int32_t number)
{
    const struct node_entry *entry = vector_at(&tree->nodes.entries, (size_t)number);

    return (struct node){
        .name = text_of(tree, entry->key.name),
        .label = text_of(tree, entry->key.label),
        .distinction = text_of(tree, entry->key.distinction),
        .type = text_of(tree, entry->type),
        .file = text_of(tree, entry->file),
        .module = text_of(tree, entry->module),
        .line = entry->line,
    };
}

struct metric call_tree_metric(const struct call_tree *tree, int32_t number)
{
    const struct metric_entry *entry = vector_at(&tree->metrics.entries, (size_t)number);

    return (struct metric){text_of(tree, entry->key.name), text_of(tree, entry->key.unit),
                           entry->key.scope, entry->combine, entry->is_derived};
}

bool call_tree_is_summable(const struct call_tree *tree, int32_t metric)
{
    const struct metric_entry *entry = vector_at(&tree->metrics.entries, (size_t)metric);

    return entry->combine == COMBINE_SUM;
}

int metric_quantity_length(const char *name)
{
    static const char *const endings[] = {" (inc)", " (self)", " (exc)", " (I)", " (E)"};

    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (text_ends_with(name, endings[i])) {
            return (int)(strlen(name) - strlen(endings[i]));
        }
    }
    return (int)strlen(name);
}

static void pack_entries(const struct map *map, struct vector *bytes)
{
    pack_number(bytes, map->entries.count);
    vector_append(bytes, map->entries.items, map->entries.count * map->entries.item_size);
}

void call_tree_pack(const struct call_tree *tree, struct vector *bytes)
{
    pack_number(bytes, tree->texts.count);
    for (uint32_t i = 0; i < tree->texts.count; i++) {
        pack_text(bytes, text_of(tree, i));
    }
    pack_entries(&tree->nodes, bytes);
    pack_entries(&tree->metrics, bytes);
    pack_entries(&tree->attributes, bytes);
    pack_entries(&tree->edges, bytes);
}

static void absorb_nodes(struct call_tree *tree, struct unpacker *packed, const char *const *texts,
                         struct vector *numbers)
{
    for (uint64_t left = unpack_number(packed); left > 0; left--) {
        struct node_entry entry;
        unpack_bytes(packed, &entry, sizeof entry);

        struct node_key key = entry.key;
        struct node node = {texts[key.name],   texts[key.label],  texts[key.distinction],
                            texts[entry.type], texts[entry.file], texts[entry.module],
                            entry.line};
        int32_t parent =
            key.parent == NO_NODE ? NO_NODE : *(int32_t *)vector_at(numbers, (size_t)key.parent);
        int32_t number = call_tree_add_node(tree, parent, &node);
        vector_append(numbers, &number, 1);
    }
}

static void absorb_metrics(struct call_tree *tree, struct unpacker *packed,
                           const char *const *texts, struct vector *numbers)
{
    for (uint64_t left = unpack_number(packed); left > 0; left--) {
        struct metric_entry entry;
        unpack_bytes(packed, &entry, sizeof entry);

        struct metric metric = {texts[entry.key.name], texts[entry.key.unit], entry.key.scope,
                                entry.combine, entry.is_derived};
        int32_t number = call_tree_add_metric(tree, &metric);
        vector_append(numbers, &number, 1);
    }
}

void call_tree_absorb(struct call_tree *tree, const struct vector *bytes,
                      struct renumbering *renumbering)
{
    struct unpacker packed = unpacker_of(bytes);
    struct vector text_list = VECTOR_OF(const char *);
    uint64_t text_count = unpack_number(&packed);
    const char **texts = vector_extend(&text_list, text_count);

    for (uint64_t i = 0; i < text_count; i++) {
        texts[i] = unpack_text(&packed);
    }
    absorb_nodes(tree, &packed, texts, &renumbering->nodes);
    absorb_metrics(tree, &packed, texts, &renumbering->metrics);

    const int32_t *nodes = renumbering->nodes.items;
    for (uint64_t left = unpack_number(&packed); left > 0; left--) {
        struct attribute_entry entry;
        unpack_bytes(&packed, &entry, sizeof entry);
        call_tree_add_attribute(tree, nodes[entry.node], texts[entry.key], texts[entry.value]);
    }
    for (uint64_t left = unpack_number(&packed); left > 0; left--) {
        struct edge_entry entry;
        unpack_bytes(&packed, &entry, sizeof entry);
        call_tree_add_edge(tree, nodes[entry.key.caller], nodes[entry.key.callee],
                           texts[entry.label]);
    }
    vector_free(&text_list);
}

static void post_nodes(const struct call_tree *tree, struct outbox *outbox)
{
    struct batch batch = batch_make(outbox, &nodes_table);

    for (int32_t i = 0; i < (int32_t)tree->nodes.entries.count; i++) {
        struct node node = call_tree_node(tree, i);
        struct node_row *row = batch_add(&batch, NO_RANK);
        *row = (struct node_row){i,         call_tree_parent(tree, i),
                                 node.name, node.label,
                                 node.type, node.file,
                                 node.line, node.module};
    }
    batch_finish(&batch);
}

static void post_attributes(const struct call_tree *tree, struct outbox *outbox)
{
    struct batch batch = batch_make(outbox, &node_attributes_table);

    for (size_t i = 0; i < tree->attributes.entries.count; i++) {
        const struct attribute_entry *entry = vector_at(&tree->attributes.entries, i);
        struct node_attribute_row *row = batch_add(&batch, NO_RANK);
        *row = (struct node_attribute_row){entry->node, text_of(tree, entry->key),
                                           text_of(tree, entry->value)};
    }
    batch_finish(&batch);
}

static void post_edges(const struct call_tree *tree, struct outbox *outbox)
{
    struct batch batch = batch_make(outbox, &edges_table);

    for (size_t i = 0; i < tree->edges.entries.count; i++) {
        const struct edge_entry *entry = vector_at(&tree->edges.entries, i);
        struct edge_row *row = batch_add(&batch, NO_RANK);
        *row = (struct edge_row){entry->key.caller, entry->key.callee, text_of(tree, entry->label)};
    }
    batch_finish(&batch);
}

static void post_metrics(const struct call_tree *tree, const int32_t *stored_numbers,
                         struct outbox *outbox)
{
    static const char *const scopes[] = {"none", "inclusive", "exclusive"};
    static const char *const combines[] = {"sum", "min", "max", "mean"};
    struct batch batch = batch_make(outbox, &metrics_table);

    for (int32_t i = 0; i < (int32_t)tree->metrics.entries.count; i++) {
        if (stored_numbers[i] < 0) {
            continue;
        }

        struct metric metric = call_tree_metric(tree, i);
        struct metric_row *row = batch_add(&batch, NO_RANK);
        *row = (struct metric_row){
            .metric = stored_numbers[i],
            .name = metric.name,
            .unit = metric.unit,
            .scope = scopes[metric.scope],
            .combine = combines[metric.combine],
            .derived = metric.is_derived,
            .quantity = arena_copy(&batch.table.texts, metric.name,
                                   (size_t)metric_quantity_length(metric.name)),
        };
    }
    batch_finish(&batch);
}

void call_tree_post(const struct call_tree *tree, const int32_t *stored_numbers,
                    struct outbox *outbox)
{
    post_nodes(tree, outbox);
    post_attributes(tree, outbox);
    post_edges(tree, outbox);
    post_metrics(tree, stored_numbers, outbox);
}
