#include "profile/formats/caliper/nodes.h"

#include "base/text.h"
#include "base/units.h"

enum {
    PROPERTY_AS_VALUE = 1,
    PROPERTY_HIDDEN = 128,
    PROPERTY_NESTED = 256,
    LISTED_IDS = 1 << 14,
};

struct id_entry {
    uint64_t id;
    struct cali_node *node;
};

static const char name_attribute[] = "cali.attribute.name";

static const char *const fact_attributes[FACT_COUNT] = {
    [FACT_TYPE] = "cali.attribute.type",
    [FACT_PROPERTIES] = "cali.attribute.prop",
    [FACT_ALIAS] = "attribute.alias",
    [FACT_UNIT] = "attribute.unit",
    [FACT_RANK] = "mpi.rank",
    [FACT_CHANNEL] = "spot.channel",
    [FACT_ACTIVITY] = "cupti.activity.kind",
    [FACT_KERNEL] = "cupti.kernel.name",
    [FACT_SAMPLED_STACK] = "source.function#callpath.address",
};

/* A node of these declares an attribute, and gives a type. */
static const struct cali_attribute declaration = {
    .name = name_attribute, .fact = FACT_COUNT, .declares = true};
static const struct cali_attribute type = {.name = "cali.attribute.type", .fact = FACT_TYPE};

struct cali_nodes cali_nodes_make(void)
{
    return (struct cali_nodes){
        .listed = VECTOR_OF(struct cali_node *),
        .mapped = MAP_OF(struct id_entry, uint64_t),
        .missing = VECTOR_OF(struct cali_node *),
    };
}

void cali_nodes_free(struct cali_nodes *nodes)
{
    vector_free(&nodes->listed);
    map_free(&nodes->mapped);
    arena_free(&nodes->arena);
    vector_free(&nodes->missing);
}

void cali_nodes_reset(struct cali_nodes *nodes)
{
    static const struct {
        const struct cali_attribute *attribute;
        const char *data;
    } predefined[] = {
        {&type, "usr"},
        {&type, "int"},
        {&type, "uint"},
        {&type, "string"},
        {&type, "addr"},
        {&type, "double"},
        {&type, "bool"},
        {&type, "type"},
        {&declaration, name_attribute},
        {&declaration, "cali.attribute.type"},
        {&declaration, "cali.attribute.prop"},
        {&type, "ptr"},
    };

    nodes->listed.count = 0;
    map_free(&nodes->mapped);
    arena_reset(&nodes->arena);
    for (uint64_t id = 0; id < COUNT_OF(predefined); id++) {
        struct cali_value data = {predefined[id].data, strlen(predefined[id].data)};
        cali_nodes_define(nodes, id, predefined[id].attribute, data, NULL);
    }
}

struct cali_node *cali_nodes_find(const struct cali_nodes *nodes, uint64_t id)
{
    if (id < nodes->listed.count) {
        return *(struct cali_node **)vector_at(&nodes->listed, id);
    }

    const struct id_entry *entry = map_find(&nodes->mapped, &id);
    return entry != NULL ? entry->node : NULL;
}

static bool is_numeric(const char *type_name)
{
    return type_name != NULL && (strcmp(type_name, "double") == 0 ||
                                 strcmp(type_name, "int") == 0 || strcmp(type_name, "uint") == 0);
}

static struct cali_attribute *declare(struct arena *arena, const struct cali_node *node)
{
    struct cali_attribute *attribute = arena_allocate(arena, sizeof *attribute);
    const char *properties = node->facts[FACT_PROPERTIES];
    enum cali_fact fact = 0;
    uint64_t bits = 0;

    if (properties == NULL || !parse_unsigned(properties, &bits)) {
        bits = 0;
    }
    while (fact < FACT_COUNT && (fact_attributes[fact][0] != node->data[0] ||
                                 strcmp(fact_attributes[fact], node->data) != 0)) {
        fact++;
    }
    *attribute = (struct cali_attribute){
        .name = node->data,
        .alias = node->facts[FACT_ALIAS],
        .unit = node->facts[FACT_UNIT],
        .fact = fact,
        .declares = strcmp(node->data, name_attribute) == 0,
        .is_hidden = bits & PROPERTY_HIDDEN,
        .is_nested = bits & PROPERTY_NESTED,
        .is_metric = (bits & PROPERTY_AS_VALUE) && fact == FACT_COUNT &&
                     is_numeric(node->facts[FACT_TYPE]) &&
                     !text_ends_with(node->data, "aggregate.slot"),
    };
    return attribute;
}

static void enter_id(struct cali_nodes *nodes, uint64_t id, struct cali_node *node)
{
    if (id >= LISTED_IDS) {
        struct id_entry *entry = map_enter(&nodes->mapped, &id, NULL);
        entry->node = node;
        return;
    }
    if (id >= nodes->listed.count) {
        vector_resize(&nodes->listed, id + 1);
    }
    *(struct cali_node **)vector_at(&nodes->listed, id) = node;
}

void cali_nodes_define(struct cali_nodes *nodes, uint64_t id,
                       const struct cali_attribute *attribute, struct cali_value data,
                       struct cali_node *parent)
{
    struct cali_node *node = arena_allocate(&nodes->arena, sizeof *node);

    *node = parent != NULL ? *parent : (struct cali_node){0};
    node->parent = parent;
    node->attribute = attribute;
    node->data = arena_copy(&nodes->arena, data.text, data.length);
    node->tree_node = NO_NODE;
    node->is_metadata = false;

    if (!attribute->is_hidden && attribute->is_nested) {
        node->region = node;
    }
    if (!attribute->is_hidden && attribute->fact != FACT_COUNT) {
        node->facts[attribute->fact] = node->data;
    }
    node->declared = attribute->declares ? declare(&nodes->arena, node) : NULL;
    enter_id(nodes, id, node);
}

int32_t cali_nodes_enter(struct cali_nodes *nodes, struct builder *builder,
                         struct cali_node *region)
{
    struct vector *missing = &nodes->missing;

    while (region != NULL && region->tree_node == NO_NODE) {
        vector_append(missing, &region, 1);
        region = region->parent != NULL ? region->parent->region : NULL;
    }

    int32_t node = region != NULL ? region->tree_node : NO_NODE;
    for (; missing->count > 0; missing->count--) {
        region = *(struct cali_node **)vector_last(missing);
        node = builder_node(builder, node,
                            &(struct node){.name = region->data, .type = region->attribute->name});
        region->tree_node = node;
    }
    return node;
}
