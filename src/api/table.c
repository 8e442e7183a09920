#include <inttypes.h>

#include "api/result.h"
#include "api/status.h"
#include "base/integers.h"
#include "base/memory.h"
#include "base/string_set.h"
#include "store/host.h"

struct shardprof_table {
    const struct result *stored;
    int32_t rank;
    uint64_t row_count;
    struct shardprof_column columns[MOST_COLUMNS];

    /* The rows last read, so that reading a row or a column at a time stays cheap. */
    struct table piece;
    uint64_t piece_start;

    struct string_set texts; /* those that the caller was given */
};

static const enum shardprof_type public_types[] = {
    [COLUMN_INT32] = SHARDPROF_INTEGER,   [COLUMN_INT64] = SHARDPROF_INTEGER,
    [COLUMN_UINT64] = SHARDPROF_UNSIGNED, [COLUMN_DOUBLE] = SHARDPROF_REAL,
    [COLUMN_TEXT] = SHARDPROF_TEXT,
};

static const char *const readers[] = {
    [SHARDPROF_INTEGER] = "shardprof_read_integer",
    [SHARDPROF_UNSIGNED] = "shardprof_read_unsigned",
    [SHARDPROF_REAL] = "shardprof_read_real",
    [SHARDPROF_TEXT] = "shardprof_read_text",
};

static const struct table_spec *find_spec(const struct shardprof_result *result, const char *name,
                                          struct error *error)
{
    const struct table_spec *const *specs = result->specs.items;
    const char *const *names = result->names.items;

    for (size_t i = 0; i < result->names.count; i++) {
        if (strcmp(names[i], name) == 0) {
            return specs[i];
        }
    }
    error_set_usage(error, "%s: a %s has no table '%s'", result_path(result->stored),
                    catalog_kind_name(result_kind(result->stored)), name);
    return NULL;
}

static int compare_rank(const void *wanted, const void *rank)
{
    return THREE_WAY(*(const int32_t *)wanted, *(const int32_t *)rank);
}

static bool check_rank(const struct shardprof_result *result, const struct table_spec *spec,
                       int32_t rank, struct error *error)
{
    const struct vector *ranks = &result->ranks;

    if (!spec->is_per_rank) {
        return rank == SHARDPROF_NO_RANK ||
               FAIL_USAGE(error, "the table '%s' takes SHARDPROF_NO_RANK", spec->name);
    }
    if (rank == SHARDPROF_NO_RANK) {
        return FAIL_USAGE(error, "the table 'ranks/%s' needs a rank", spec->name);
    }
    return (ranks->count > 0 &&
            bsearch(&rank, ranks->items, ranks->count, sizeof rank, compare_rank) != NULL) ||
           FAIL_USAGE(error, "%s: has no rank %" PRId32, result_path(result->stored), rank);
}

struct shardprof_table *shardprof_table_open(struct shardprof_result *result, const char *name,
                                             int32_t rank)
{
    struct error error;
    const struct table_spec *spec = find_spec(result, name, &error);
    uint64_t row_count = 0;

    struct hdf5_host host = hdf5_borrow();
    bool ok = spec != NULL && check_rank(result, spec, rank, &error) &&
              result_count(result->stored, spec, rank, &row_count, &error);
    hdf5_give_back(host);
    if (!ok) {
        api_status(false, &error);
        return NULL;
    }

    struct shardprof_table *table = allocate(1, sizeof *table);
    table->stored = result->stored;
    table->rank = rank;
    table->row_count = row_count;
    table->piece = table_make(spec);
    for (size_t i = 0; i < spec->column_count; i++) {
        const struct column *column = &spec->columns[i];
        table->columns[i] = (struct shardprof_column){column->name, public_types[column->type],
                                                      column->unit, column->description};
    }
    return table;
}

void shardprof_table_close(struct shardprof_table *table)
{
    if (table != NULL) {
        table_free(&table->piece);
        string_set_free(&table->texts);
        free(table);
    }
}

const char *shardprof_table_description(const struct shardprof_table *table)
{
    return table->piece.spec->description;
}

uint64_t shardprof_table_row_count(const struct shardprof_table *table)
{
    return table->row_count;
}

int shardprof_table_is_known(const struct shardprof_table *table, const char *column)
{
    const struct table_spec *spec = table->piece.spec;
    struct hdf5_host host = hdf5_borrow();
    bool is_known = column == NULL ? !result_predates_table(table->stored, spec)
                                   : table_column(spec, column) != NULL &&
                                         !result_predates_column(table->stored, spec, column);

    hdf5_give_back(host);
    return is_known;
}

const struct shardprof_column *shardprof_table_column(const struct shardprof_table *table,
                                                      size_t index)
{
    return index < table->piece.spec->column_count ? &table->columns[index] : NULL;
}

/* The column, if it can be read as that type. */
static const struct column *find_column(const struct table_spec *spec, const char *name,
                                        enum shardprof_type wanted, struct error *error)
{
    const struct column *column = table_column(spec, name);

    if (column == NULL) {
        error_set_usage(error, "the table '%s' has no column '%s'", spec->name, name);
        return NULL;
    }

    enum shardprof_type type = public_types[column->type];
    if (type != wanted && (wanted != SHARDPROF_REAL || type == SHARDPROF_TEXT)) {
        error_set_usage(error, "the column '%s' of '%s' is read with %s", name, spec->name,
                        readers[type]);
        return NULL;
    }
    return column;
}

static bool check_rows(const struct shardprof_table *table, uint64_t first, size_t count,
                       struct error *error)
{
    return (first <= table->row_count && count <= table->row_count - first) ||
           FAIL_USAGE(error,
                      "cannot read %zu rows from row %" PRIu64 " of '%s', which has %" PRIu64,
                      count, first, table->piece.spec->name, table->row_count);
}

/* The row, or NULL. It is valid until the next call. */
static const void *load_row(struct shardprof_table *table, uint64_t row, struct error *error)
{
    if (row < table->piece_start || row - table->piece_start >= table->piece.rows.count) {
        struct hdf5_host host = hdf5_borrow();
        bool ok = result_read_around(table->stored, table->rank, row, &table->piece,
                                     &table->piece_start, error);

        hdf5_give_back(host);
        if (!ok) {
            return NULL;
        }
    }
    return vector_at(&table->piece.rows, row - table->piece_start);
}

static void copy_value(struct shardprof_table *table, const struct column *column, const void *row,
                       enum shardprof_type type, void *values, size_t index)
{
    const void *cell = (const char *)row + column->offset;

    if (type == SHARDPROF_TEXT) {
        const char *text = column_text(column, row);
        uint32_t number = string_set_intern(&table->texts, text, strlen(text));
        ((const char **)values)[index] = string_set_text(&table->texts, number);
    } else if (type == SHARDPROF_REAL) {
        ((double *)values)[index] = column_number(column, row);
    } else if (type == SHARDPROF_UNSIGNED) {
        ((uint64_t *)values)[index] = *(const uint64_t *)cell;
    } else if (column->type == COLUMN_INT32) {
        ((int64_t *)values)[index] = *(const int32_t *)cell;
    } else {
        ((int64_t *)values)[index] = *(const int64_t *)cell;
    }
}

static enum shardprof_status read_column(struct shardprof_table *table, const char *name,
                                         enum shardprof_type type, uint64_t first, size_t count,
                                         void *values)
{
    struct error error;
    const struct column *column = find_column(table->piece.spec, name, type, &error);

    if (column == NULL || !check_rows(table, first, count, &error)) {
        return api_status(false, &error);
    }
    for (size_t i = 0; i < count; i++) {
        const void *row = load_row(table, first + i, &error);
        if (row == NULL) {
            return api_status(false, &error);
        }
        copy_value(table, column, row, type, values, i);
    }
    return SHARDPROF_OK;
}

enum shardprof_status shardprof_read_integer(struct shardprof_table *table, const char *column,
                                             uint64_t first, size_t count, int64_t *values)
{
    return read_column(table, column, SHARDPROF_INTEGER, first, count, values);
}

enum shardprof_status shardprof_read_unsigned(struct shardprof_table *table, const char *column,
                                              uint64_t first, size_t count, uint64_t *values)
{
    return read_column(table, column, SHARDPROF_UNSIGNED, first, count, values);
}

enum shardprof_status shardprof_read_real(struct shardprof_table *table, const char *column,
                                          uint64_t first, size_t count, double *values)
{
    return read_column(table, column, SHARDPROF_REAL, first, count, values);
}

enum shardprof_status shardprof_read_text(struct shardprof_table *table, const char *column,
                                          uint64_t first, size_t count, const char **values)
{
    return read_column(table, column, SHARDPROF_TEXT, first, count, (void *)values);
}
