/* The tables of a result, read alike from either layout. */
#include "base/integers.h"
#include "base/memory.h"
#include "store/result.h"
#include "store/result_file.h"

/* The rows of a root table, or of one rank in either layout. */
struct selected_rows {
    struct stored_table own;
    const struct flat_reader *flat; /* NULL unless they are a part of a flat table */
    struct rank_index_row part;
    uint64_t count;
};

/* NULL unless the table is stored flat. It stays open, with its index, for the other ranks. */
static const struct flat_reader *flat_reader_of(const struct result *result,
                                                const struct table_spec *spec)
{
    if (result->flat_readers == NULL || !spec->is_per_rank) {
        return NULL;
    }
    for (size_t i = 0; i < result->flat_readers->count; i++) {
        const struct flat_reader *open = *(struct flat_reader **)vector_at(result->flat_readers, i);
        if (open->specs->original == spec) {
            return open;
        }
    }

    struct flat_reader *reader = flat_reader_open(result->file, spec);
    vector_append(result->flat_readers, &reader, 1);
    return reader;
}

static bool fail_damaged(const struct result *result, const struct table_spec *spec, int32_t rank,
                         struct error *error)
{
    const struct flat_reader *flat = flat_reader_of(result, spec);

    if (flat != NULL) {
        return FAIL(error, "%s: the table /%s is damaged, or /%s does not fit it", result->path,
                    flat->specs->rows.name, flat->specs->index.name);
    }

    char *path = layout_path(spec, rank);
    error_set(error, "%s: the table %s is damaged", result->path, path);
    free(path);
    return false;
}

/* False if they are damaged. Release them whatever this returns. */
static bool select_rows(const struct result *result, const struct table_spec *spec, int32_t rank,
                        struct selected_rows *rows)
{
    rows->flat = flat_reader_of(result, spec);
    if (rows->flat != NULL) {
        rows->part = flat_reader_find(rows->flat, rank);
        rows->count = (uint64_t)rows->part.row_count;
        return !rows->flat->is_damaged;
    }

    bool ok = stored_table_open(&rows->own, result->file, spec, rank);
    rows->count = rows->own.row_count;
    return ok;
}

static void release_rows(const struct selected_rows *rows)
{
    if (rows->flat == NULL) {
        stored_table_close(&rows->own);
    }
}

static const struct stored_table *dataset_of(const struct selected_rows *rows)
{
    return rows->flat != NULL ? &rows->flat->stored : &rows->own;
}

/* Selects rows that show which columns a table has: of the lowest rank that has the table, if
 * each has its own. Returns whether the file has it at all. Any damage is left to the reading.
 */
static bool select_example(const struct result *result, const struct table_spec *spec,
                           struct selected_rows *rows)
{
    struct vector ranks = VECTOR_OF(int32_t);
    struct error ignored;

    select_rows(result, spec, spec->is_per_rank ? 0 : NO_RANK, rows);
    if (spec->is_per_rank && rows->flat == NULL && rows->own.handle < 0 &&
        result_ranks(result, &ranks, &ignored)) {
        for (size_t i = 0; i < ranks.count && rows->own.handle < 0; i++) {
            select_rows(result, spec, *(const int32_t *)vector_at(&ranks, i), rows);
        }
    }
    vector_free(&ranks);
    return dataset_of(rows)->handle >= 0;
}

bool result_predates_table(const struct result *result, const struct table_spec *spec)
{
    struct selected_rows rows;

    if (catalog_names_include(result->known_tables, spec)) {
        return false;
    }

    /* Another program may have added it, or copied the tables without the list. */
    bool is_stored = select_example(result, spec, &rows);
    release_rows(&rows);
    return !is_stored;
}

bool result_predates_column(const struct result *result, const struct table_spec *spec,
                            const char *column)
{
    struct selected_rows rows;
    bool is_known = select_example(result, spec, &rows)
                        ? stored_table_has_column(dataset_of(&rows), column)
                        : catalog_names_include(result->known_tables, spec);

    release_rows(&rows);
    return !is_known;
}

const char *result_remedy(const struct result *result)
{
    return result->kind == RESULT_TRACE ? "reduce the trace again to get this"
                                        : "reduce the profiles again to get this";
}

bool result_count(const struct result *result, const struct table_spec *spec, int32_t rank,
                  uint64_t *row_count, struct error *error)
{
    struct selected_rows rows;
    bool ok = select_rows(result, spec, rank, &rows);

    *row_count = rows.count;
    release_rows(&rows);
    return ok || fail_damaged(result, spec, rank, error);
}

/* Appends rows from `*next` on, as many as make a piece, and advances `*next`. */
static bool read_piece(const struct selected_rows *rows, uint64_t *next, struct table *table)
{
    uint64_t first = *next;
    uint64_t count = smaller(rows->count - first, stored_table_piece_length(dataset_of(rows)));

    *next += count;
    if (rows->flat == NULL) {
        return stored_table_read(&rows->own, first, count, table);
    }

    struct rank_index_row piece = {rows->part.rank, rows->part.first_row + (int64_t)first,
                                   (int64_t)count};
    return flat_reader_read(rows->flat, piece, table);
}

/* Without a visitor, the rows collect in the table. */
static bool read_table(const struct result *result, int32_t rank, struct table *table,
                       result_visitor *visit, void *context, struct error *error)
{
    struct selected_rows rows;
    bool ok = select_rows(result, table->spec, rank, &rows) ||
              fail_damaged(result, table->spec, rank, error);

    for (uint64_t next = 0; ok && next < rows.count;) {
        ok = read_piece(&rows, &next, table) || fail_damaged(result, table->spec, rank, error);
        if (ok && visit != NULL) {
            ok = visit(context, table, error);
            table_clear(table);
        }
    }
    release_rows(&rows);
    return ok;
}

bool result_read(const struct result *result, int32_t rank, struct table *table,
                 struct error *error)
{
    return read_table(result, rank, table, NULL, NULL, error);
}

bool result_read_around(const struct result *result, int32_t rank, uint64_t row,
                        struct table *piece, uint64_t *start, struct error *error)
{
    struct selected_rows rows;
    bool ok = select_rows(result, piece->spec, rank, &rows) && row < rows.count;

    table_clear(piece);
    if (ok) {
        uint64_t next = row - row % stored_table_piece_length(dataset_of(&rows));

        *start = next;
        ok = read_piece(&rows, &next, piece);
    }
    release_rows(&rows);
    return ok || fail_damaged(result, piece->spec, rank, error);
}

bool result_scan(const struct result *result, const struct table_spec *spec, int32_t rank,
                 result_visitor *visit, void *context, struct error *error)
{
    struct table piece = table_make(spec);
    bool ok = read_table(result, rank, &piece, visit, context, error);

    table_free(&piece);
    return ok;
}
