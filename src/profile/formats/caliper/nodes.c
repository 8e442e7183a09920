#include "profile/formats/caliper/nodes.h"

#include "base/text.h"
#include "base/units.h"
#include "profile/formats/caliper/metric.h"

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

static const char stack_attribute[] = "source.function#callpath.address";

static const struct {
    const char *attribute;
    enum cali_fact fact;
} FACTS[] = {
    {"cali.attribute.type", FACT_TYPE},
    {"cali.attribute.prop", FACT_PROPERTIES},
    {"attribute.alias", FACT_ALIAS},
    {"attribute.unit", FACT_UNIT},
    {"mpi.rank", FACT_RANK},
    {"spot.channel", FACT_CHANNEL},
    {"cupti.activity.kind", FACT_ACTIVITY},
    {"rocm.activity", FACT_ACTIVITY},
    {"cupti.kernel.name", FACT_KERNEL},
    {"rocm.kernel.name", FACT_KERNEL},
    {"source.function#cali.sampler.pc", FACT_FUNCTION},
    {"module#cali.sampler.pc", FACT_MODULE},
};

/* A node of these declares an attribute, and gives a type. */
static const struct cali_attribute declaration = {
    .name = name_attribute, .fact = FACT_COUNT, .path = PATH_COUNT, .declares = true};
static const struct cali_attribute type = {
    .name = "cali.attribute.type", .fact = FACT_TYPE, .path = PATH_COUNT};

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

static enum cali_fact fact_of(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(FACTS); i++) {
        if (FACTS[i].attribute[0] == name[0] && strcmp(FACTS[i].attribute, name) == 0) {
            return FACTS[i].fact;
        }
    }
    return FACT_COUNT;
}

static enum cali_path path_of(const char *name, uint64_t properties)
{
    if (strcmp(name, stack_attribute) == 0) {
        return PATH_STACK;
    }
    return properties & PROPERTY_NESTED ? PATH_REGIONS : PATH_COUNT;
}

static struct cali_attribute *declare(struct arena *arena, const struct cali_node *node)
{
    struct cali_attribute *attribute = arena_allocate(arena, sizeof *attribute);
    const char *properties = node->facts[FACT_PROPERTIES];
    enum cali_fact fact = fact_of(node->data);
    uint64_t bits = 0;

    if (properties == NULL || !parse_unsigned(properties, &bits)) {
        bits = 0;
    }

    bool is_number = (bits & PROPERTY_AS_VALUE) && is_numeric(node->facts[FACT_TYPE]);
    *attribute = (struct cali_attribute){
        .name = node->data,
        .alias = node->facts[FACT_ALIAS],
        .unit = node->facts[FACT_UNIT],
        .fact = fact,
        .declares = strcmp(node->data, name_attribute) == 0,
        .is_hidden = bits & PROPERTY_HIDDEN,
        .path = path_of(node->data, bits),
        .is_metric = is_number && !(bits & PROPERTY_HIDDEN) && fact == FACT_COUNT &&
                     caliper_is_metric(node->data),
        .is_weight = is_number && caliper_is_weight(node->data),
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

    if (!attribute->is_hidden && attribute->path != PATH_COUNT) {
        node->paths[attribute->path] = node;
    }
    if (!attribute->is_hidden && attribute->fact != FACT_COUNT) {
        node->facts[attribute->fact] = node->data;
    }
    node->declared = attribute->declares ? declare(&nodes->arena, node) : NULL;
    enter_id(nodes, id, node);
}

int32_t cali_nodes_enter(struct cali_nodes *nodes, struct builder *builder, int32_t base,
                         struct cali_node *last)
{
    struct vector *missing = &nodes->missing;
    enum cali_path path = last->attribute->path;

    while (last != NULL && (last->tree_node == NO_NODE || last->tree_base != base)) {
        vector_append(missing, &last, 1);
        last = last->parent != NULL ? last->parent->paths[path] : NULL;
    }

    int32_t node = last != NULL ? last->tree_node : base;
    for (; missing->count > 0; missing->count--) {
        last = *(struct cali_node **)vector_last(missing);

        const char *kind = path == PATH_STACK ? "function" : last->attribute->name;
        node = builder_node(builder, node, &(struct node){.name = last->data, .type = kind});
        last->tree_node = node;
        last->tree_base = base;
    }
    return node;
}
