/* Reads a rank's rows from a table in the flat layout, by way of its index. */
#ifndef SHARDPROF_STORE_FLAT_READER_H
#define SHARDPROF_STORE_FLAT_READER_H

#include "store/flat.h"
#include "store/stored_table.h"

struct flat_reader {
    struct flat_specs *specs;
    struct stored_table stored;
    struct table index;
    bool is_damaged; /* the table, or an index that does not fit it */
};

/* `spec` is a table of the ranks, which the file may lack. */
struct flat_reader *flat_reader_open(hid_t file, const struct table_spec *spec) NEVER_NULL;
void flat_reader_close(struct flat_reader *reader);

/* Where the rank's rows lie. It may have none. */
struct rank_index_row flat_reader_find(const struct flat_reader *reader, int32_t rank);

/* Appends rows, without their rank. False if they are damaged, or of another rank. */
MUST_CHECK bool flat_reader_read(const struct flat_reader *reader, struct rank_index_row wanted,
                                 struct table *table);

#endif
