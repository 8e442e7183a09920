#include "base/map.h"

#include "base/memory.h"

enum {
    FIRST_SLOT_COUNT = 64
};

static uint32_t *slot_of(const struct map *map, const void *key)
{
    switch (map->key_size) {
    case 4:
        return map_probe(map, key, 4);
    case 8:
        return map_probe(map, key, 8);
    case 16:
        return map_probe(map, key, 16);
    default:
        return map_probe(map, key, map->key_size);
    }
}

static void rebuild(struct map *map, size_t slot_count)
{
    free(map->slots);
    map->slots = allocate(slot_count, sizeof *map->slots);
    map->slot_count = slot_count;

    for (size_t i = 0; i < map->entries.count; i++) {
        *slot_of(map, vector_at(&map->entries, i)) = (uint32_t)i + 1;
    }
}

void *map_find(const struct map *map, const void *key)
{
    uint32_t slot = map->slot_count > 0 ? *slot_of(map, key) : 0;

    return slot != 0 ? vector_at(&map->entries, slot - 1) : NULL;
}

void map_make_room(struct map *map)
{
    if (map->entries.count >= INT32_MAX) {
        out_of_memory();
    }
    rebuild(map, larger(2 * map->slot_count, FIRST_SLOT_COUNT));
}

void *map_enter(struct map *map, const void *key, bool *is_new)
{
    if (2 * map->entries.count >= map->slot_count) {
        map_make_room(map);
    }

    uint32_t *slot = slot_of(map, key);
    if (is_new != NULL) {
        *is_new = *slot == 0;
    }
    if (*slot == 0) {
        memcpy(vector_push(&map->entries), key, map->key_size);
        *slot = (uint32_t)map->entries.count;
    }
    return vector_at(&map->entries, *slot - 1);
}

static void empty_slot(struct map *map, const uint32_t *emptied)
{
    size_t mask = map->slot_count - 1;
    size_t gap = (size_t)(emptied - map->slots);

    /* Later slots move up into the gap, where a search for their keys would otherwise stop. */
    for (size_t slot = (gap + 1) & mask; map->slots[slot] != 0; slot = (slot + 1) & mask) {
        size_t home = hash_bytes(vector_at(&map->entries, map->slots[slot] - 1), map->key_size);
        if (((slot - home) & mask) >= ((slot - gap) & mask)) {
            map->slots[gap] = map->slots[slot];
            gap = slot;
        }
    }
    map->slots[gap] = 0;
}

void map_remove_at(struct map *map, uint32_t *slot)
{
    uint32_t place = *slot;

    empty_slot(map, slot);
    if (place != map->entries.count) {
        const void *last = vector_last(&map->entries);

        *slot_of(map, last) = place;
        memcpy(vector_at(&map->entries, place - 1), last, map->entries.item_size);
    }
    map->entries.count--;
}

void map_sort(struct map *map, int (*compare)(const void *, const void *))
{
    if (map->entries.count > 1) {
        vector_sort(&map->entries, compare);
        rebuild(map, map->slot_count);
    }
}

void map_free(struct map *map)
{
    vector_free(&map->entries);
    free(map->slots);
    map->slots = NULL;
    map->slot_count = 0;
}
