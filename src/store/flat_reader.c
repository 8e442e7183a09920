#include "store/flat_reader.h"

#include "base/integers.h"
#include "base/memory.h"

/* Whether the index gives every row to one rank, in rank order. */
static bool index_fits(const struct flat_reader *reader)
{
    const struct rank_index_row *index = reader->index.rows.items;
    uint64_t next = 0;

    for (size_t i = 0; i < reader->index.rows.count; i++) {
        if ((i > 0 && index[i].rank <= index[i - 1].rank) || (uint64_t)index[i].first_row != next ||
            (uint64_t)index[i].row_count > reader->stored.row_count - next) {
            return false;
        }
        next += (uint64_t)index[i].row_count;
    }
    return next == reader->stored.row_count;
}

struct flat_reader *flat_reader_open(hid_t file, const struct table_spec *spec)
{
    struct flat_reader *reader = allocate(1, sizeof *reader);

    reader->specs = flat_specs_create(spec);
    reader->index = table_make(&reader->specs->index);
    reader->is_damaged = !stored_table_open(&reader->stored, file, &reader->specs->rows, NO_RANK) ||
                         !stored_table_load(file, &reader->index) || !index_fits(reader);
    return reader;
}

void flat_reader_close(struct flat_reader *reader)
{
    stored_table_close(&reader->stored);
    table_free(&reader->index);
    flat_specs_destroy(reader->specs);
    free(reader);
}

static int compare_with_rank(const void *rank, const void *row)
{
    return THREE_WAY(*(const int32_t *)rank, ((const struct rank_index_row *)row)->rank);
}

struct rank_index_row flat_reader_find(const struct flat_reader *reader, int32_t rank)
{
    const struct vector *index = &reader->index.rows;
    const struct rank_index_row *found =
        index->count > 0
            ? bsearch(&rank, index->items, index->count, index->item_size, compare_with_rank)
            : NULL;

    return found != NULL ? *found : (struct rank_index_row){.rank = rank};
}

bool flat_reader_read(const struct flat_reader *reader, struct rank_index_row wanted,
                      struct table *table)
{
    struct table flat = table_make(&reader->specs->rows);
    bool ok = stored_table_read(&reader->stored, (uint64_t)wanted.first_row,
                                (uint64_t)wanted.row_count, &flat);

    for (size_t i = 0; ok && i < flat.rows.count; i++) {
        ok = *flat_rank_of(reader->specs, vector_at(&flat.rows, i)) == wanted.rank;
    }
    for (size_t i = 0; ok && i < flat.rows.count; i++) {
        vector_append(&table->rows, vector_at(&flat.rows, i), 1);
        table_own_texts(table, vector_last(&table->rows));
    }
    table_free(&flat);
    return ok;
}
