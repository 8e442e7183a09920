/* An array without an end, whose items are zero until they are written.
 *
 * It is for what must be updated in place and yet keep to --memory. The first items lie in memory.
 * The others lie in a scratch file, behind a cache of small pages.
 */
#ifndef SHARDPROF_BASE_PAGED_ARRAY_H
#define SHARDPROF_BASE_PAGED_ARRAY_H

#include "base/storage.h"

struct paged_array {
    struct vector resident;
    size_t budget;
    struct storage *storage; /* borrowed */
    struct spool *file;      /* NULL until the resident items are outgrown */
    struct vector frames;    /* each is the number of its page plus 1, and then the page */
};

/* It takes a `divisor`th of the memory at most. `item_size` is a multiple of 8. */
struct paged_array paged_array_make(struct storage *storage, size_t divisor, size_t item_size);
void paged_array_free(struct paged_array *array);

/* The slow path of paged_array_at(). */
void *paged_array_fetch(struct paged_array *array, uint64_t index) NEVER_NULL;

/* The pointer holds until the next call on the array. */
static inline void *paged_array_at(struct paged_array *array, uint64_t index)
{
    return UNLIKELY(index >= array->resident.count) ? paged_array_fetch(array, index)
                                                    : vector_at(&array->resident, index);
}

#endif
