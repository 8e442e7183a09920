/* How a table's rows lie in the file: a compound of scalars, packed, in column order. */
#ifndef SHARDPROF_STORE_LAYOUT_H
#define SHARDPROF_STORE_LAYOUT_H

#include <hdf5.h>

#include "base/table.h"

/* Fixed strings are what every reader handles best, but one long name would widen every row. */
enum {
    WIDEST_FIXED_TEXT = 200,
    VARIABLE_WIDTH = 0,
};

/* In place of a width: an optional column that the file lacks. */
#define NOT_STORED SIZE_MAX

struct layout {
    const struct table_spec *spec;
    size_t widths[MOST_COLUMNS]; /* of the text columns, in bytes; or NOT_STORED */
    size_t offsets[MOST_COLUMNS];
    size_t row_size;
    bool matches_struct; /* rows need no conversion */
    hid_t type;          /* negative if HDF5 failed */
};

/* Prepares the library: no printing of its own, and no exit handler. Call before any other. */
void hdf5_prepare(void);

/* Closes any kind of identifier, or none if it is negative. Returns whether that worked. */
bool hdf5_close(hid_t identifier);

/* A UTF-8 string type, which the caller closes. */
hid_t hdf5_text_type(size_t width);

/* The name of a rank's group, and the path of a table. The caller frees them. */
char *layout_rank_name(int32_t rank);
char *layout_path(const struct table_spec *spec, int32_t rank);

/* Release it with hdf5_close(layout.type). */
struct layout layout_make(const struct table_spec *spec, const size_t *widths);

/* Variable-length texts are borrowed from the rows. */
void layout_pack(const struct layout *layout, const void *rows, size_t count, void *stored);

/* Appends to the table, and frees the variable-length texts that HDF5 allocated. */
void layout_unpack(const struct layout *layout, const void *stored, size_t count,
                   struct table *table);

#endif
