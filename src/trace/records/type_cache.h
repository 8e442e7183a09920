/* What the recorder does with the events of each type. Its entries begin zeroed. */
#ifndef SHARDPROF_TRACE_RECORDS_TYPE_CACHE_H
#define SHARDPROF_TRACE_RECORDS_TYPE_CACHE_H

#include "base/compiler.h"
#include "base/hash.h"
#include "trace/records/meanings.h"

enum {
    TYPE_CACHE_BITS = 9
};

enum action {
    ACTION_IGNORE,
    ACTION_KEEP,
    ACTION_SIZE, /* needed only to tell the root of a gather or a scatter */
    ACTION_COUNTER,
    ACTION_COUNTER_SET,
    ACTION_OUTER_CALLER,
    ACTION_REGION,
    ACTION_REGION_NAME, /* needed only when it opens */
    ACTION_MODE,
    ACTION_REFUSE,
};

struct cached_type {
    uint64_t type;
    uint8_t actions[2]; /* on a rank's other threads, and on its first */
    bool is_labelled;   /* then it also goes to LANE_LABELLED */
    enum event_kind kind;
};

struct type_cache {
    const struct meanings *meanings; /* borrowed */
    const struct labels *labels;     /* borrowed; NULL for none */
    uint32_t omissions; /* of the types that were looked up: trace/records/omissions.h */
    struct cached_type entries[1 << TYPE_CACHE_BITS];
};

/* The events of these kinds are kept on all threads, so /events needs no copy of them. */
static inline bool kind_is_call(uint32_t kind)
{
    return kind < CALL_KIND_COUNT;
}

struct cached_type type_look_up(struct type_cache *cache, uint64_t type);

static inline const struct cached_type *type_cache_find(struct type_cache *cache, uint64_t type)
{
    struct cached_type *cached = &cache->entries[hash_to_bits((uint32_t)type, TYPE_CACHE_BITS)];

    if (UNLIKELY(cached->type != type)) {
        *cached = type_look_up(cache, type);
    }
    return cached;
}

#endif
