/* Tables. One declaration drives the gather, the HDF5 type, `show`, CSV and JSON.
 *
 * A row is a plain struct of int32_t, int64_t, uint64_t, double and `const char *` members. Its
 * spec lists them with COLUMN(), which takes the name and the type from the struct.
 *
 * A column that is added to a released table goes last, and is declared with the value that it has
 * in a file from before it:
 *
 *     OPTIONAL_COLUMN(thread_row, kind, "cpu", "", "cpu or stream"),
 *
 * Where an older file implies nothing, choose a value that no measurement can have, such as -1 or
 * NAN. A new table needs no mark. store/result.h tells a view what a file predates.
 */
#ifndef SHARDPROF_BASE_TABLE_H
#define SHARDPROF_BASE_TABLE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/vector.h"

enum column_type {
    COLUMN_INT32,
    COLUMN_INT64,
    COLUMN_UINT64,
    COLUMN_DOUBLE,
    COLUMN_TEXT, /* NULL is stored as "" */
};

struct column {
    const char *name;
    enum column_type type;
    size_t offset;
    const char *unit; /* "ns", "us", "s", "bytes", "fraction", or "" */
    const char *description;
    const void *implied; /* a row with its value in a file that lacks it; NULL if required */
};

struct table_spec {
    const char *name; /* the path under the root, or under a rank's group */
    const char *description;
    bool is_per_rank;
    size_t row_size;
    const struct column *columns;
    size_t column_count;
};

enum {
    NO_RANK = -1, /* stands in for the rank of a table that is not in a rank's group */
    MOST_COLUMNS = 64,
    MOST_TEXT_COLUMNS = 16,
};

/* clang-format off */
#define COLUMN_TYPE_OF(value)       \
    _Generic((value),               \
        int32_t: COLUMN_INT32,      \
        int64_t: COLUMN_INT64,      \
        uint64_t: COLUMN_UINT64,    \
        double: COLUMN_DOUBLE,      \
        const char *: COLUMN_TEXT)

#define DECLARE_COLUMN(row, member, unit, description, implied) \
    {#member, COLUMN_TYPE_OF(((struct row *)0)->member), offsetof(struct row, member), unit, \
     description, implied}

#define COLUMN(row, member, unit, description) \
    DECLARE_COLUMN(row, member, unit, description, NULL)

#define OPTIONAL_COLUMN(row, member, implied, unit, description) \
    DECLARE_COLUMN(row, member, unit, description, (&(const struct row){.member = (implied)}))

#define ROOT_TABLE(name, row, columns, description) \
    {name, description, false, sizeof(struct row), columns, COUNT_OF(columns)}

#define RANK_TABLE(name, row, columns, description) \
    {name, description, true, sizeof(struct row), columns, COUNT_OF(columns)}
/* clang-format on */

/* Rows in memory, with an arena for those of their texts that have no other owner. */
struct table {
    const struct table_spec *spec;
    struct vector rows;
    struct arena texts;
};

struct table table_make(const struct table_spec *spec);

/* Removes the rows and their texts, and keeps the memory. */
void table_clear(struct table *table);
void table_free(struct table *table);

/* Replaces the texts of one of its rows by copies in its own arena. */
void table_own_texts(struct table *table, void *row);

bool table_has_text(const struct table_spec *spec);

/* The column of that name, or NULL. */
const struct column *table_column(const struct table_spec *spec, const char *name);

size_t column_size(enum column_type type);

/* The value of a numeric column, rounded if it is an integer above 2^53. */
double column_number(const struct column *column, const void *row);

/* The value of a text column; never NULL. */
const char *column_text(const struct column *column, const void *row);

#endif
