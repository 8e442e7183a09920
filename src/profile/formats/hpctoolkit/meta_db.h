/* HPCToolkit's meta.db: the call tree, the metrics, and the kinds of id that name a thread. */
#ifndef SHARDPROF_PROFILE_FORMATS_HPCTOOLKIT_META_DB_H
#define SHARDPROF_PROFILE_FORMATS_HPCTOOLKIT_META_DB_H

#include "base/error.h"
#include "base/map.h"
#include "profile/tree/builder.h"

enum id_kind {
    ID_OTHER,
    ID_RANK,
    ID_THREAD,
    ID_GPU,
};

/* An id of the database, with the builder's number for it. */
struct meta_number {
    uint32_t id;
    int32_t number;
};

struct meta {
    struct map nodes;   /* of struct meta_number, by context */
    struct map metrics; /* the same, by the id that thread profiles use */
    enum id_kind id_kinds[UINT8_MAX + 1];
};

/* Adds the tree, metrics and metadata to the builder. Free `meta` whether or not this succeeds. */
MUST_CHECK bool meta_read(struct meta *meta, const char *path, struct builder *builder,
                          struct error *error);
void meta_free(struct meta *meta);

#endif
