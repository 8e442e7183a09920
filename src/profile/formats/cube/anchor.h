/* anchor.xml, in which a Cube profile defines its metrics, its call tree and its locations. */
#ifndef SHARDPROF_PROFILE_FORMATS_CUBE_ANCHOR_H
#define SHARDPROF_PROFILE_FORMATS_CUBE_ANCHOR_H

#include "base/arena.h"
#include "base/map.h"
#include "profile/formats/cube/locations.h"

#define ANCHOR_NAME "anchor.xml"

enum {
    NO_CNODE = -1
};

/* A text that the file lacks is "", here and below. */
struct cube_metric {
    int32_t id;
    const char *type; /* "INCLUSIVE", "EXCLUSIVE", or a kind of formula */
    const char *name;
    const char *value_type;
    const char *unit;
    bool is_hidden; /* a "ghost", which serves only the formulas */
};

struct cube_region {
    int32_t id;
    int32_t line; /* 0 if unknown */
    const char *name;
    const char *file;
    const char *paradigm;
    const char *role;
};

/* A node of the call tree. */
struct cnode {
    int32_t parent;         /* an earlier one, or NO_CNODE */
    uint32_t region;        /* its place among the regions */
    const char *parameters; /* "n=3, kind=fast" */
};

struct cube_attribute {
    const char *key;
    const char *value;
};

struct anchor {
    struct vector attributes; /* of struct cube_attribute */
    struct map metrics;       /* of struct cube_metric, by id */
    struct map regions;       /* of struct cube_region, by id */
    struct vector cnodes;     /* of struct cnode, depth first; at least one */
    struct vector locations;  /* of struct cube_location, by column of the data; at least one */
    struct arena texts;
};

struct anchor anchor_make(void);
void anchor_free(struct anchor *anchor);

/* The metric of that name, or NULL. */
const struct cube_metric *anchor_find_metric(const struct anchor *anchor, const char *name);

static inline const struct cube_region *anchor_region_of(const struct anchor *anchor,
                                                         const struct cnode *cnode)
{
    return vector_at(&anchor->regions.entries, cnode->region);
}

#endif
