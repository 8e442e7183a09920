/* A worker's finished rows, waiting to be gathered.
 *
 * Rows are copied in, texts and all, and spill to scratch past the budget. A table in the result
 * is its rows from worker 0, then those from worker 1, and so on, each in the order added. So for
 * a result that does not depend on the number of workers, give workers consecutive parts of it.
 */
#ifndef SHARDPROF_BASE_OUTBOX_H
#define SHARDPROF_BASE_OUTBOX_H

#include "base/spool.h"
#include "base/table.h"

/* Up to about a megabyte of one table: the rows, then their texts. */
struct row_chunk {
    uint32_t table; /* its place among the declared specs */
    int32_t rank;
    uint32_t row_count;
    uint8_t text_widths[MOST_TEXT_COLUMNS]; /* of each one's longest text, up to 255 */
    bool lacks_repeats;                     /* its rows are in the short form of base/repeats.h */
    uint64_t size;
    uint64_t offset; /* in the spool */
};

struct outbox {
    struct vector specs;  /* the declared tables, alike on every worker */
    struct vector chunks; /* in the order of their bytes, until the gather sorts them */
    struct spool *spool;
    const struct table_spec
        *repetitive;         /* a table whose rows wait without their repeats, or NULL */
    uint64_t repaired_texts; /* that were not UTF-8 */
    struct vector packing;   /* the texts, or the short rows, of the chunk being made */
};

struct outbox outbox_make(size_t budget, const char *scratch);
void outbox_free(struct outbox *outbox);

/* Forgets all chunks. */
void outbox_clear(struct outbox *outbox);

/* Adds rows of a declared table. `rank` is NO_RANK unless the table is per rank. Each call makes
 * at least one chunk, so add rows in bulk.
 */
void outbox_add(struct outbox *outbox, const struct table_spec *spec, int32_t rank,
                const void *rows, size_t count);

/* Adds the table's rows, and clears it. */
void outbox_take(struct outbox *outbox, struct table *table, int32_t rank);

const struct table_spec *outbox_spec(const struct outbox *outbox, const struct row_chunk *chunk);

/* Raises `widths`, which has a place for every column, to the lengths of the chunk's texts. */
void row_chunk_widen(const struct row_chunk *chunk, const struct table_spec *spec, uint8_t *widths);

/* Turns a chunk's bytes back into rows, and returns them. They and their texts lie in the same
 * bytes, unless the chunk lacks its repeats: then they replace `buffer`, a VECTOR_OF(char).
 */
void *row_chunk_unpack(const struct row_chunk *chunk, const struct table_spec *spec, void *bytes,
                       struct vector *buffer);

#endif
