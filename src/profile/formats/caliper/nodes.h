/* The tree of (attribute, data) nodes that a Caliper stream defines, and its records refer to.
 *
 * Attributes are nodes too. Each node sums up its ancestors when it is defined, so that a record
 * costs the same however deep its regions lie.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_CALIPER_NODES_H
#define SHARDPROF_PROFILE_FORMATS_CALIPER_NODES_H

#include "base/arena.h"
#include "base/map.h"
#include "profile/formats/caliper/profile.h"
#include "profile/formats/caliper/record.h"

/* The attributes whose data mean something to the reader. */
enum cali_fact {
    FACT_TYPE,
    FACT_PROPERTIES,
    FACT_ALIAS,
    FACT_UNIT,
    FACT_RANK,
    FACT_CHANNEL,
    FACT_ACTIVITY,
    FACT_KERNEL,
    FACT_FUNCTION,
    FACT_MODULE,
    FACT_COUNT,
};

/* The attributes whose nodes, root first, make a path in the call tree. */
enum cali_path {
    PATH_REGIONS, /* all that are nested */
    PATH_STACK,   /* that was sampled */
    PATH_COUNT,
};

struct cali_attribute {
    const char *name;
    const char *alias; /* both may be NULL */
    const char *unit;
    enum cali_fact fact; /* FACT_COUNT for none */
    enum cali_path path; /* PATH_COUNT for none */
    bool declares;       /* its nodes are further attributes */
    bool is_hidden;
    bool is_metric;
    bool is_weight;

    /* The reader's own. */
    bool has_column;
    struct caliper_column column;
    bool has_weight_name;
    uint32_t weight_name;
};

struct cali_node {
    struct cali_node *parent;
    const struct cali_attribute *attribute;
    const char *data;
    struct cali_attribute *declared; /* if the node declares one */

    /* Of the node and its ancestors, the last of each kind, or NULL. */
    struct cali_node *paths[PATH_COUNT];
    const char *facts[FACT_COUNT];

    int32_t tree_node; /* in the builder, or NO_NODE until it is needed */
    int32_t tree_base; /* the node below which its path was then put */
    bool is_metadata;  /* the reader's own */
};

struct cali_nodes {
    /* Ids are 64-bit and sparse, but nearly always small. */
    struct vector listed; /* of struct cali_node *, by id */
    struct map mapped;    /* the large ids */
    struct arena arena;
    struct vector missing;
};

struct cali_nodes cali_nodes_make(void);
void cali_nodes_free(struct cali_nodes *nodes);

/* Begins a stream, with only the nodes that Caliper predefines. */
void cali_nodes_reset(struct cali_nodes *nodes);

/* The node with this id, or NULL. It lasts as long as the stream. */
struct cali_node *cali_nodes_find(const struct cali_nodes *nodes, uint64_t id);

/* `parent` may be NULL. The data is copied. */
void cali_nodes_define(struct cali_nodes *nodes, uint64_t id,
                       const struct cali_attribute *attribute, struct cali_value data,
                       struct cali_node *parent);

/* The call tree's node for the path that ends in `last`, put below `base`, which may be NO_NODE. */
int32_t cali_nodes_enter(struct cali_nodes *nodes, struct builder *builder, int32_t base,
                         struct cali_node *last);

#endif
