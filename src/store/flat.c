#include "store/flat.h"

#include "base/memory.h"

static const struct column rank_list_columns[] = {
    COLUMN(rank_list_row, rank, "", "A rank of the measured program"),
};
const struct table_spec rank_list_table =
    ROOT_TABLE("rank_index/ranks", rank_list_row, rank_list_columns, "The ranks, in rising order");

static const struct column rank_index_columns[] = {
    COLUMN(rank_index_row, rank, "", "A rank that has rows"),
    COLUMN(rank_index_row, first_row, "", "The first of them, from 0"),
    COLUMN(rank_index_row, row_count, "", "How many they are"),
};

struct flat_specs *flat_specs_create(const struct table_spec *original)
{
    struct flat_specs *specs = allocate(1, sizeof *specs);

    specs->original = original;
    specs->rows_name = format_text("rank_%s", original->name);
    specs->index_name = format_text("rank_index/%s", original->name);

    specs->columns[0] = rank_list_columns[0];
    specs->columns[0].offset = original->row_size;
    memcpy(&specs->columns[1], original->columns, original->column_count * sizeof(struct column));

    specs->rows = (struct table_spec){
        .name = specs->rows_name,
        .description = original->description,
        .row_size = original->row_size + sizeof(int64_t), /* which keeps the next row aligned */
        .columns = specs->columns,
        .column_count = 1 + original->column_count,
    };
    specs->index = (struct table_spec)ROOT_TABLE(specs->index_name, rank_index_row,
                                                 rank_index_columns, "Where each rank's rows lie");
    return specs;
}

void flat_specs_destroy(struct flat_specs *specs)
{
    free(specs->rows_name);
    free(specs->index_name);
    free(specs);
}
