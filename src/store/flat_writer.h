/* Writes the tables of the ranks in the flat layout of store/flat.h. */
#ifndef SHARDPROF_STORE_FLAT_WRITER_H
#define SHARDPROF_STORE_FLAT_WRITER_H

#include "store/writer.h"

struct flat_writer;

/* The writer is borrowed, and reports any failure. */
struct flat_writer *flat_writer_create(struct writer *writer) NEVER_NULL;

/* Declares a table, with the row count and the text widths of all its ranks together. */
void flat_writer_declare(struct flat_writer *flat, const struct dataset *whole);

/* Sets the `first_row` of one rank's part of a declared table. Call it in rank order. */
void flat_writer_place(struct flat_writer *flat, struct dataset *part);

/* Writes the next rows of a part that has its place. Parts may come in any order. */
void flat_writer_append(struct flat_writer *flat, struct dataset *part, const void *rows,
                        size_t count);

/* Writes the index, and destroys the flat writer. The ranks from 0 to `rank_count` - 1 are listed
 * even if they have no rows.
 */
void flat_writer_finish(struct flat_writer *flat, int32_t rank_count);

#endif
