/* A cell is one value of a node and a metric. Whose it is, the cell's container knows. */
#ifndef SHARDPROF_PROFILE_TREE_CELLS_H
#define SHARDPROF_PROFILE_TREE_CELLS_H

#include <stdint.h>

#include "base/vector.h"

struct cell_key {
    int32_t node;
    int32_t metric;
};

struct cell {
    struct cell_key key;
    double value;
};

/* Orders keys by node, then metric. */
static inline uint64_t cell_order(struct cell_key key)
{
    return (uint64_t)(uint32_t)key.node << 32 | (uint32_t)key.metric;
}

/* For qsort and bsearch, of any struct that begins with a cell_key. */
int cell_key_compare(const void *left, const void *right);

/* Sorts a VECTOR_OF(struct cell) by key, and sums cells with one key from left to right.
 * So doing this now and then to a growing vector changes no bit of the last result.
 * `spare` is another such vector, whose memory may be exchanged with that of `cells`.
 */
void cells_sort_and_sum(struct vector *cells, struct vector *spare);

#endif
