/* Writes a result with HDF5's serial driver. The file appears under its name only when whole.
 *
 * The first failure is remembered and later calls do nothing, so that worker 0 can go on
 * receiving what the others send. writer_commit() reports it.
 */
#ifndef SHARDPROF_STORE_WRITER_H
#define SHARDPROF_STORE_WRITER_H

#include "base/error.h"
#include "base/table.h"

struct writer;

/* One table of the result. Its size is known before its rows arrive. */
struct dataset {
    const struct table_spec *spec;
    int32_t rank;
    uint64_t row_count;
    uint64_t rows_written;
    uint64_t first_row;                /* of a rank's part, in a flat table */
    uint8_t text_widths[MOST_COLUMNS]; /* of each column's longest text, up to 255 */
};

/* `path` is borrowed. Never NULL: a failure here too is reported by writer_commit(). */
struct writer *writer_create(const char *path) NEVER_NULL;

/* Both destroy the writer. */
MUST_CHECK bool writer_commit(struct writer *writer, struct error *error);
void writer_discard(struct writer *writer);

void writer_set_integer(struct writer *writer, const char *name, int64_t value);
void writer_set_text(struct writer *writer, const char *name, const char *value);

/* Notes the tables that this release knows, so that a reader can tell empty from unknown. */
void writer_list_tables(struct writer *writer, const char *names);

/* Gives the ranks from 0 to count - 1 a group, if no table has yet made one. */
void writer_add_ranks(struct writer *writer, int32_t count);

/* Writes the dataset's next rows, creating it with the first. It is fastest to write all datasets
 * of one rank before the next.
 */
void writer_append(struct writer *writer, struct dataset *dataset, const void *rows, size_t count);

/* The same for rows in any order. Each is written once. */
void writer_write_at(struct writer *writer, struct dataset *dataset, uint64_t first,
                     const void *rows, size_t count);

#endif
