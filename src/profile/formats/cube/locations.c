#include "profile/formats/cube/locations.h"

#include <inttypes.h>

#include "base/integers.h"

static int compare_columns(const void *left, const void *right)
{
    return THREE_WAY(((const struct cube_location *)left)->id,
                     ((const struct cube_location *)right)->id);
}

int locations_compare_threads(const void *left, const void *right)
{
    const struct cube_location *a = left;
    const struct cube_location *b = right;

    if (a->rank != b->rank) {
        return THREE_WAY(a->rank, b->rank);
    }
    if (a->is_cpu != b->is_cpu) {
        return a->is_cpu ? -1 : 1;
    }
    return a->thread != b->thread ? THREE_WAY(a->thread, b->thread) : compare_columns(a, b);
}

bool locations_arrange(struct vector *locations, struct error *error)
{
    struct cube_location *items = locations->items;

    vector_sort(locations, locations_compare_threads);
    for (size_t i = 0; i < locations->count; i++) {
        int32_t next = i > 0 && items[i - 1].rank == items[i].rank ? items[i - 1].thread + 1 : 0;

        if (!items[i].is_cpu) {
            items[i].thread = next;
        } else if (items[i].thread < next) {
            return FAIL(error, "rank %" PRId32 " has thread %" PRId32 " twice", items[i].rank,
                        items[i].thread);
        }
    }

    vector_sort(locations, compare_columns);
    for (size_t i = 0; i < locations->count; i++) {
        if ((size_t)items[i].id != i) {
            return FAIL(error, "the ids of the %zu locations are not the numbers from 0, once each",
                        locations->count);
        }
    }
    return true;
}
