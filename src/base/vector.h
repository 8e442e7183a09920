/* A growing array of items of one size. Pointers into it hold until it next grows. */
#ifndef SHARDPROF_BASE_VECTOR_H
#define SHARDPROF_BASE_VECTOR_H

#include <stddef.h>
#include <string.h>

#include "base/compiler.h"

struct vector {
    void *items;
    size_t count; /* may be lowered freely */
    size_t capacity;
    size_t item_size;
};

/* An empty vector, which holds no memory. */
#define VECTOR_OF(type) ((struct vector){.item_size = sizeof(type)})

/* Frees the items and leaves the vector empty and usable. */
void vector_free(struct vector *vector);

/* Makes room for at least `capacity` items. */
void vector_reserve(struct vector *vector, size_t capacity);

/* Sets the count. New items are zeroed. */
void vector_resize(struct vector *vector, size_t count);

void vector_append(struct vector *vector, const void *items, size_t count);

/* Removes the first `count` items. */
void vector_drop_front(struct vector *vector, size_t count);

/* Not stable: give `compare` a total order. */
void vector_sort(struct vector *vector, int (*compare)(const void *, const void *));

/* Orders entries that begin with a uint64_t by it. */
int compare_leading_words(const void *left, const void *right);

static inline void *vector_at(const struct vector *vector, size_t index)
{
    return (char *)vector->items + index * vector->item_size;
}

/* The vector must not be empty. */
static inline void *vector_last(const struct vector *vector)
{
    return vector_at(vector, vector->count - 1);
}

/* Adds `count` uninitialised items and returns the first. */
static inline void *vector_extend(struct vector *vector, size_t count)
{
    if (UNLIKELY(vector->count + count > vector->capacity || vector->items == NULL)) {
        vector_reserve(vector, vector->count + count);
    }
    vector->count += count;
    return vector_at(vector, vector->count - count);
}

/* Adds one zeroed item and returns it. */
static inline void *vector_push(struct vector *vector)
{
    return memset(vector_extend(vector, 1), 0, vector->item_size);
}

#endif
