/* Rows made one at a time, which reach an outbox in bulk. */
#ifndef SHARDPROF_PROFILE_TREE_BATCH_H
#define SHARDPROF_PROFILE_TREE_BATCH_H

#include "base/outbox.h"

enum {
    BATCH_BYTES = 1 << 19
};

struct batch {
    struct outbox *outbox;
    struct table table;
    int32_t rank;
    size_t size; /* of the rows held; add that of any text put into the table's arena */
};

static inline struct batch batch_make(struct outbox *outbox, const struct table_spec *spec)
{
    return (struct batch){outbox, table_make(spec), NO_RANK, 0};
}

/* Room for one more row, uninitialised. Its texts must last until the batch is finished, or lie in
 * the table's arena.
 */
static inline void *batch_add(struct batch *batch, int32_t rank)
{
    if (UNLIKELY(batch->size >= BATCH_BYTES || rank != batch->rank)) {
        outbox_take(batch->outbox, &batch->table, batch->rank);
        batch->rank = rank;
        batch->size = 0;
    }
    batch->size += batch->table.rows.item_size;
    return vector_extend(&batch->table.rows, 1);
}

/* Posts the last rows, and frees the batch. */
static inline void batch_finish(struct batch *batch)
{
    outbox_take(batch->outbox, &batch->table, batch->rank);
    table_free(&batch->table);
}

#endif
