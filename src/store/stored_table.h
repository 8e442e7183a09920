/* One dataset of a result, open for reading. */
#ifndef SHARDPROF_STORE_STORED_TABLE_H
#define SHARDPROF_STORE_STORED_TABLE_H

#include "store/layout.h"

struct stored_table {
    hid_t handle; /* negative if the file has no such table */
    hid_t space;
    uint64_t row_count;
    struct layout layout; /* if it has rows */
};

/* False if the table is damaged, or lacks a required column. Close it whatever this returns. */
bool stored_table_open(struct stored_table *stored, hid_t file, const struct table_spec *spec,
                       int32_t rank);
void stored_table_close(const struct stored_table *stored);

bool stored_table_has_column(const struct stored_table *stored, const char *name);

/* How many of its rows make about a megabyte. It must have rows. */
uint64_t stored_table_piece_length(const struct stored_table *stored);

/* Appends rows to a table of the same spec. False if they are damaged. */
MUST_CHECK bool stored_table_read(const struct stored_table *stored, uint64_t first, uint64_t count,
                                  struct table *table);

/* Appends all rows of a root table, which may be absent. False if it is damaged. */
MUST_CHECK bool stored_table_load(hid_t file, struct table *table);

#endif
