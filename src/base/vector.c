#include "base/vector.h"

#include "base/integers.h"
#include "base/memory.h"

void vector_free(struct vector *vector)
{
    free(vector->items);
    *vector = (struct vector){.item_size = vector->item_size};
}

void vector_reserve(struct vector *vector, size_t capacity)
{
    if (capacity > vector->capacity || vector->items == NULL) {
        vector->capacity = larger(capacity, vector->capacity + vector->capacity / 2 + 2);
        vector->items = reallocate(vector->items, vector->capacity, vector->item_size);
    }
}

void vector_resize(struct vector *vector, size_t count)
{
    if (count > vector->count) {
        size_t added = count - vector->count;
        memset(vector_extend(vector, added), 0, added * vector->item_size);
    }
    vector->count = count;
}

void vector_append(struct vector *vector, const void *items, size_t count)
{
    if (count > 0) {
        memcpy(vector_extend(vector, count), items, count * vector->item_size);
    }
}

void vector_drop_front(struct vector *vector, size_t count)
{
    if (count > 0) {
        vector->count -= count;
        memmove(vector->items, vector_at(vector, count), vector->count * vector->item_size);
    }
}

void vector_sort(struct vector *vector, int (*compare)(const void *, const void *))
{
    if (vector->count > 1) {
        qsort(vector->items, vector->count, vector->item_size, compare);
    }
}

int compare_leading_words(const void *left, const void *right)
{
    return THREE_WAY(*(const uint64_t *)left, *(const uint64_t *)right);
}
