/* Cells in a spool, in pieces that each belong to one group: a thread, or a range of nodes.
 *
 * This is how values wait between phases, sparse and within --memory. Only the list of pieces is
 * sorted or routed; a cell is never moved on its own.
 */
#ifndef SHARDPROF_PROFILE_TREE_PIECES_H
#define SHARDPROF_PROFILE_TREE_PIECES_H

#include "base/spool.h"
#include "profile/tree/cells.h"

struct piece {
    uint32_t group;
    uint32_t order; /* within the group; pieces of equal order stay as they were added */
    uint64_t count;
    uint64_t offset; /* in the spool */
};

struct pieces {
    struct spool *spool; /* borrowed */
    struct vector list;  /* of struct piece */
    struct vector buffer;
};

/* The nodes, cut into `count` equal ranges, which are the groups from `first_group` on. */
struct node_ranges {
    uint32_t first_group;
    uint32_t count;
};

struct pieces pieces_make(struct spool *spool);
void pieces_free(struct pieces *pieces);

/* Adds as many pieces as it takes to keep each one small. */
void pieces_add(struct pieces *pieces, uint32_t group, uint32_t order, const struct cell *cells,
                size_t count);

/* Adds sorted cells, each to the group of its node's range. */
void pieces_add_by_node(struct pieces *pieces, struct node_ranges ranges, size_t node_count,
                        uint32_t order, const struct vector *cells);

/* A piece's cells, valid until the next call. */
const struct cell *pieces_read(struct pieces *pieces, const struct piece *piece);

/* Replaces every cell's node and metric by the entries of these arrays. */
void pieces_renumber(struct pieces *pieces, const int32_t *nodes, const int32_t *metrics);

/* Sorts the list by group and order. */
void pieces_sort(struct pieces *pieces);

/* In a sorted list, one past the last piece in the group of piece `first`. */
size_t pieces_group_end(const struct pieces *pieces, size_t first);

#endif
