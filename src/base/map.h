/* A hash map whose entries lie in a vector, in order of first appearance.
 *
 * An entry is a struct that begins with its key. Keys are compared as bytes, so they must have no
 * padding. Pointers to entries hold until the next one is added or removed.
 */
#ifndef SHARDPROF_BASE_MAP_H
#define SHARDPROF_BASE_MAP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/hash.h"
#include "base/vector.h"

struct map {
    struct vector entries; /* to iterate over */
    size_t key_size;
    uint32_t *slots; /* an entry's index + 1, or 0 */
    size_t slot_count;
};

#define MAP_OF(entry_type, key_type) \
    ((struct map){.entries = {.item_size = sizeof(entry_type)}, .key_size = sizeof(key_type)})

/* The entry with this key, or NULL. */
void *map_find(const struct map *map, const void *key);

/* The entry with this key. A new one is zero but for its key. `is_new` may be NULL. */
void *map_enter(struct map *map, const void *key, bool *is_new) NEVER_NULL;

/* Reorders the entries. They can still be found. */
void map_sort(struct map *map, int (*compare)(const void *, const void *));

/* Removes every entry and frees the memory. The map stays usable. */
void map_free(struct map *map);

static inline size_t map_index_of(const struct map *map, const void *entry)
{
    return (size_t)((const char *)entry - (const char *)map->entries.items) /
           map->entries.item_size;
}

/* For inner loops, with a `key` of the map's own key type. Once its size is a constant, hashing and
 * comparing take a few instructions.
 */
#define MAP_FIND(map, key) map_find_sized(map, key, sizeof *(key))
#define MAP_ENTER(map, key) map_enter_sized(map, key, sizeof *(key))

/* The slot that holds `key`, or the empty one where it belongs. */
ALWAYS_INLINE uint32_t *map_probe(const struct map *map, const void *key, size_t key_size)
{
    size_t mask = map->slot_count - 1;
    size_t index = hash_bytes(key, key_size) & mask;

    while (map->slots[index] != 0 &&
           memcmp(vector_at(&map->entries, map->slots[index] - 1), key, key_size) != 0) {
        index = (index + 1) & mask;
    }
    return &map->slots[index];
}

ALWAYS_INLINE void *map_find_sized(const struct map *map, const void *key, size_t key_size)
{
    uint32_t slot = map->slot_count > 0 ? *map_probe(map, key, key_size) : 0;

    return slot != 0 ? vector_at(&map->entries, slot - 1) : NULL;
}

ALWAYS_INLINE void *map_enter_sized(struct map *map, const void *key, size_t key_size)
{
    void *entry = map_find_sized(map, key, key_size);

    return UNLIKELY(entry == NULL) ? map_enter(map, key, NULL) : entry;
}

/* The rest is for entries that come and go in an inner loop, with one search each time. A slot is
 * valid until the map next changes.
 */
#define MAP_SLOT(map, key) map_slot_sized(map, key, sizeof *(key))

void map_make_room(struct map *map);

/* As map_probe(), with room for one more entry. */
ALWAYS_INLINE uint32_t *map_slot_sized(struct map *map, const void *key, size_t key_size)
{
    if (UNLIKELY(2 * map->entries.count >= map->slot_count)) {
        map_make_room(map);
    }
    return map_probe(map, key, key_size);
}

/* The entry of a slot. If that is empty, it gets a new one, which the caller fills in whole. */
static inline void *map_entry_at(struct map *map, uint32_t *slot)
{
    if (*slot == 0) {
        vector_extend(&map->entries, 1);
        *slot = (uint32_t)map->entries.count;
    }
    return vector_at(&map->entries, *slot - 1);
}

/* Removes the entry of a slot. The last one takes its place. */
void map_remove_at(struct map *map, uint32_t *slot);

#endif
