#include "trace/records/counter_sets.h"

#include "base/integers.h"
#include "base/memory.h"

struct counter_sets counter_sets_make(int worker, int worker_count)
{
    return (struct counter_sets){MAP_OF(struct counter_set, struct counter_types), (uint32_t)worker,
                                 (uint32_t)worker_count};
}

void counter_sets_free(struct counter_sets *sets)
{
    map_free(&sets->by_types);
}

static void describe(struct counter_set *set)
{
    const uint32_t *slots = set->types.slots;

    set->is_plain = true;
    for (; set->slot_count < READING_SLOTS && slots[set->slot_count] != SLOT_UNUSED;
         set->slot_count++) {
        set->is_plain &= slots[set->slot_count] != SLOT_HIGH_HALF;
        for (uint32_t earlier = 0; earlier < set->slot_count; earlier++) {
            set->is_plain &= slots[earlier] != slots[set->slot_count];
        }
    }
}

const struct counter_set *counter_sets_enter(struct counter_sets *sets,
                                             const struct counter_types *types)
{
    bool is_new = false;
    struct counter_set *set = map_enter(&sets->by_types, types, &is_new);

    if (is_new) {
        uint64_t number = map_index_of(&sets->by_types, set) * sets->worker_count + sets->worker;
        if (number >= SET_CHANGE) {
            out_of_memory(); /* pooling this many would end the same way */
        }
        set->number = (uint32_t)number;
        describe(set);
    }
    return set;
}

static int compare_numbers(const void *left, const void *right)
{
    const struct counter_set *a = left;
    const struct counter_set *b = right;

    return THREE_WAY(a->number, b->number);
}

void counter_sets_pool(struct vector *pooled)
{
    vector_sort(pooled, compare_numbers);
}

const struct counter_set *counter_sets_find(const struct vector *pooled, uint32_t number)
{
    struct counter_set wanted = {.number = number};

    return pooled->count > 0
               ? bsearch(&wanted, pooled->items, pooled->count, pooled->item_size, compare_numbers)
               : NULL;
}
