/* The global definitions of an archive, as they stand in its file.
 *
 * They come in any order and their ids may be sparse, so each kind is a map by id. A reference to
 * one may lead nowhere.
 */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_DEFINITIONS_H
#define SHARDPROF_TRACE_FORMATS_OTF2_DEFINITIONS_H

#include "base/integers.h"
#include "base/map.h"
#include "trace/formats/otf2/archive.h"

/* EZTrace leaves the archive's creator blank, but the names of its own regions begin like this. */
#define EZTRACE_REGION "EZTrace "

#define NANOSECONDS_PER_SECOND 1000000000U

/* A stretch of the definitions' `members`. */
struct member_list {
    size_t first;
    size_t count;
};

struct node_definition {
    uint32_t id;
    uint32_t name;
};

/* A process, or a device's context. */
struct location_group_definition {
    uint32_t id;
    uint32_t node;
    uint32_t process; /* the group that created a context, or else its own id */
};

struct location_definition {
    uint64_t id;
    uint32_t name;
    uint32_t group;
    OTF2_LocationType type;
};

struct region_definition {
    uint32_t id;
    uint32_t name;
    uint32_t file;
    uint32_t line;
    OTF2_RegionRole role;
    OTF2_Paradigm paradigm;
};

struct context_definition {
    uint32_t id;
    uint32_t region;
};

/* Of MPI ranks. */
struct group_definition {
    uint32_t id;
    bool is_self;
    bool has_world_ranks; /* events name its members by their rank in the world */
    struct member_list ranks;
};

struct communicator_definition {
    uint32_t id;
    uint32_t groups[2]; /* the second is undefined unless it is an intercommunicator */
};

struct metric_definition {
    uint32_t id;
    uint32_t name;
    bool is_running_total; /* of integers, since the thread began */
};

struct metric_class_definition {
    uint32_t id;
    struct member_list metrics;
};

struct definitions {
    uint64_t ticks_per_second;
    uint128 tick_length; /* in 2^-64 ns, rounded down */
    uint64_t most_ticks; /* for which 64 bits are enough to convert them */
    uint64_t first_tick;
    uint64_t length; /* in ticks */
    uint64_t date;   /* in nanoseconds since 1970, or undefined */

    struct map strings;
    struct map nodes;
    struct map location_groups;
    struct map locations;
    struct map regions;
    struct map contexts;
    struct map groups;
    struct map communicators;
    struct map metrics;
    struct map metric_classes;

    struct member_list world; /* a location of each MPI rank */
    struct vector members;    /* of uint64_t */
    struct arena texts;
    bool is_from_eztrace;
};

struct definitions definitions_make(void);
void definitions_free(struct definitions *definitions);

MUST_CHECK bool definitions_read(struct definitions *definitions, struct archive *archive,
                                 struct error *error);

/* For events, in a map whose key is such an id. Tracers define them from 0 up, and then an entry's
 * place is its id.
 */
static inline const void *find_by_id(const struct map *map, uint32_t id)
{
    if (id < map->entries.count && *(const uint32_t *)vector_at(&map->entries, id) == id) {
        return vector_at(&map->entries, id);
    }
    return map_find(map, &(uint32_t){id});
}

/* Empty if there is none. */
const char *definitions_string(const struct definitions *definitions, uint32_t id) NEVER_NULL;

static inline uint64_t definitions_member(const struct definitions *definitions,
                                          struct member_list list, size_t index)
{
    return ((const uint64_t *)definitions->members.items)[list.first + index];
}

/* The nanoseconds in so many ticks, rounded down, and at most 2^63. */
static inline uint64_t definitions_nanoseconds(const struct definitions *definitions,
                                               uint64_t ticks)
{
    uint64_t rate = definitions->ticks_per_second;
    uint128 length = definitions->tick_length;

    if (UNLIKELY(ticks >= definitions->most_ticks)) {
        uint128 exact = (uint128)ticks * NANOSECONDS_PER_SECOND / rate;
        return exact <= INT64_MAX ? (uint64_t)exact : (uint64_t)INT64_MAX + 1;
    }

    /* The product saves a division, and is at most 1 short. */
    uint64_t nanoseconds =
        ticks * (uint64_t)(length >> 64) + (uint64_t)((uint128)ticks * (uint64_t)length >> 64);
    return nanoseconds + (ticks * NANOSECONDS_PER_SECOND - nanoseconds * rate >= rate);
}

#endif
