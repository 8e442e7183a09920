#include "store/flat_writer.h"

#include "base/map.h"
#include "base/memory.h"
#include "store/flat.h"

enum {
    BUFFER_SIZE = 1 << 17 /* of each table: a call of HDF5 for each rank would cost the most */
};

struct flat_table {
    const struct table_spec *original; /* the key */
    struct flat_specs *specs;
    struct dataset dataset;
    struct vector index; /* of struct rank_index_row */
    uint64_t placed_rows;
    struct table waiting; /* consecutive rows that are not yet written */
    uint64_t first_waiting;
};

struct flat_writer {
    struct writer *writer;
    struct map tables;
    struct vector ranks; /* of int32_t: those that have rows, rising */
};

struct flat_writer *flat_writer_create(struct writer *writer)
{
    struct flat_writer *flat = allocate(1, sizeof *flat);

    flat->writer = writer;
    flat->tables = MAP_OF(struct flat_table, const struct table_spec *);
    flat->ranks = VECTOR_OF(int32_t);
    return flat;
}

void flat_writer_declare(struct flat_writer *flat, const struct dataset *whole)
{
    struct flat_table *table = map_enter(&flat->tables, &whole->spec, NULL);

    table->specs = flat_specs_create(whole->spec);
    table->dataset = (struct dataset){
        .spec = &table->specs->rows, .rank = NO_RANK, .row_count = whole->row_count};
    memcpy(&table->dataset.text_widths[1], whole->text_widths, whole->spec->column_count);
    table->index = VECTOR_OF(struct rank_index_row);
    table->waiting = table_make(&table->specs->rows);
}

void flat_writer_place(struct flat_writer *flat, struct dataset *part)
{
    struct flat_table *table = map_find(&flat->tables, &part->spec);
    struct rank_index_row row = {part->rank, (int64_t)table->placed_rows, (int64_t)part->row_count};

    part->first_row = table->placed_rows;
    table->placed_rows += part->row_count;
    vector_append(&table->index, &row, 1);
    if (flat->ranks.count == 0 || *(const int32_t *)vector_last(&flat->ranks) != part->rank) {
        vector_append(&flat->ranks, &part->rank, 1);
    }
}

static void write_waiting(struct flat_writer *flat, struct flat_table *table)
{
    const struct vector *rows = &table->waiting.rows;

    writer_write_at(flat->writer, &table->dataset, table->first_waiting, rows->items, rows->count);
    table->first_waiting += rows->count;
    table_clear(&table->waiting);
}

void flat_writer_append(struct flat_writer *flat, struct dataset *part, const void *rows,
                        size_t count)
{
    struct flat_table *table = map_find(&flat->tables, &part->spec);
    struct vector *waiting = &table->waiting.rows;
    size_t row_size = part->spec->row_size;
    uint64_t first = part->first_row + part->rows_written;
    bool has_text = table_has_text(part->spec);

    if (first != table->first_waiting + waiting->count) {
        write_waiting(flat, table);
        table->first_waiting = first;
    }
    for (size_t i = 0; i < count; i++) {
        void *row = memcpy(vector_extend(waiting, 1), (const char *)rows + i * row_size, row_size);
        *flat_rank_of(table->specs, row) = part->rank;
        if (has_text) {
            table_own_texts(&table->waiting, row);
        }
        if (waiting->count * waiting->item_size >= BUFFER_SIZE) {
            write_waiting(flat, table);
        }
    }
    part->rows_written += count;
}

static void write_whole(struct writer *writer, const struct table_spec *spec,
                        const struct vector *rows)
{
    struct dataset dataset = {.spec = spec, .rank = NO_RANK, .row_count = rows->count};

    writer_append(writer, &dataset, rows->items, rows->count);
}

static void write_rank_list(struct flat_writer *flat, int32_t rank_count)
{
    const int32_t *with_rows = flat->ranks.items;
    struct vector list = VECTOR_OF(struct rank_list_row);

    for (int32_t rank = 0; rank < rank_count; rank++) {
        vector_append(&list, &(struct rank_list_row){rank}, 1);
    }
    for (size_t i = 0; i < flat->ranks.count; i++) {
        if (with_rows[i] >= rank_count) {
            vector_append(&list, &(struct rank_list_row){with_rows[i]}, 1);
        }
    }
    write_whole(flat->writer, &rank_list_table, &list);
    vector_free(&list);
}

void flat_writer_finish(struct flat_writer *flat, int32_t rank_count)
{
    write_rank_list(flat, rank_count);
    for (size_t i = 0; i < flat->tables.entries.count; i++) {
        struct flat_table *table = vector_at(&flat->tables.entries, i);

        write_waiting(flat, table);
        write_whole(flat->writer, &table->specs->index, &table->index);

        table_free(&table->waiting);
        vector_free(&table->index);
        flat_specs_destroy(table->specs);
    }
    map_free(&flat->tables);
    vector_free(&flat->ranks);
    free(flat);
}
