#include "support/support.h"

#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/outbox.h"
#include "tables/common_tables.h"
#include "tables/profile_tables.h"

static struct outbox make_outbox(size_t budget)
{
    const struct table_spec *specs[] = {&ranges_table, &metadata_table, &statistics_table};
    struct outbox outbox = outbox_make(budget, test_directory());

    vector_append(&outbox.specs, specs, COUNT_OF(specs));
    return outbox;
}

/* The caller frees the rows. */
static void *open_chunk(struct outbox *outbox, const struct row_chunk *chunk)
{
    void *rows = allocate(chunk->size, 1);

    assert_int_equal(chunk->offset % 8, 0);
    spool_read(outbox->spool, chunk->offset, chunk->size, rows);
    row_chunk_unpack(chunk, outbox_spec(outbox, chunk), rows, NULL);
    return rows;
}

static void many_rows_come_back_in_order_from_bounded_chunks(void **state)
{
    enum {
        ROWS = 100000
    };
    struct outbox outbox = make_outbox(MIB);
    struct table table = table_make(&metadata_table);
    int32_t next = 0;

    (void)state;
    for (int32_t i = 0; i < ROWS; i++) {
        struct metadata_row row = {i, arena_format(&table.texts, "%040d", i), "value"};
        vector_append(&table.rows, &row, 1);
    }
    outbox_take(&outbox, &table, 5);
    assert_int_equal(table.rows.count, 0);
    table_free(&table);
    assert_true(spool_spilled_size(outbox.spool) > 0);

    for (size_t i = 0; i < outbox.chunks.count; i++) {
        const struct row_chunk *chunk = vector_at(&outbox.chunks, i);
        struct metadata_row *rows = open_chunk(&outbox, chunk);
        assert_true(chunk->size < 3 * MIB);
        assert_int_equal(chunk->rank, 5);
        for (size_t row = 0; row < chunk->row_count; row++, next++) {
            assert_int_equal(rows[row].run, next);
            assert_int_equal(strtol(rows[row].key, NULL, 10), next);
            assert_string_equal(rows[row].value, "value");
        }
        free(rows);
    }
    assert_int_equal(next, ROWS);
    outbox_free(&outbox);
}

static void texts_are_repaired_and_measured(void **state)
{
    struct outbox outbox = make_outbox(MIB);
    char *long_text = format_text("%300s", "");
    const struct metadata_row added[] = {{0, "caf\xe9", NULL}, {1, "ok", long_text}};
    const struct range_row range = {1, 2, 3, INT64_MAX};

    (void)state;
    outbox_add(&outbox, &metadata_table, NO_RANK, added, 2);
    outbox_add(&outbox, &metadata_table, NO_RANK, NULL, 0);
    outbox_add(&outbox, &ranges_table, NO_RANK, &range, 1);
    assert_int_equal(outbox.chunks.count, 2);
    assert_int_equal(outbox.repaired_texts, 1);

    const struct row_chunk *chunks = outbox.chunks.items;
    struct metadata_row *rows = open_chunk(&outbox, &chunks[0]);
    assert_string_equal(rows[0].key, "caf\\xe9");
    assert_string_equal(rows[0].value, "");
    assert_string_equal(rows[1].value, long_text);

    uint8_t widths[] = {0, 3, 0};
    row_chunk_widen(&chunks[0], &metadata_table, widths);
    assert_memory_equal(widths, ((uint8_t[]){0, 7, 255}), sizeof widths);

    struct range_row *ranges = open_chunk(&outbox, &chunks[1]);
    assert_ptr_equal(outbox_spec(&outbox, &chunks[1]), &ranges_table);
    assert_memory_equal(ranges, &range, sizeof range);

    outbox_clear(&outbox);
    assert_int_equal(outbox.chunks.count + spool_size(outbox.spool), 0);
    free(ranges);
    free(rows);
    free(long_text);
    outbox_free(&outbox);
}

static void repetitive_rows_wait_in_less_room_and_come_back_whole(void **state)
{
    enum {
        ROWS = 1000
    };
    struct outbox outbox = make_outbox(MIB);
    struct statistics_row *added = allocate(ROWS, sizeof *added);
    struct vector buffer = VECTOR_OF(char);

    (void)state;
    for (int32_t i = 0; i < ROWS; i++) {
        double value = i % 7 == 0 ? -0.0 : i / 3.0;
        added[i] = (struct statistics_row){.node = i / 5,
                                           .metric = i % 5,
                                           .combined = value,
                                           .sum = i % 5 == 0 ? NAN : value,
                                           .min = value,
                                           .max = value,
                                           .mean = value,
                                           .rank_imbalance = NAN};
    }
    outbox.repetitive = &statistics_table;
    outbox_add(&outbox, &statistics_table, NO_RANK, added, ROWS);

    const struct row_chunk *chunk = outbox.chunks.items;
    void *bytes = spool_resident(outbox.spool, chunk->offset, chunk->size);
    assert_true(chunk->size % 8 == 0 && chunk->size < ROWS * sizeof *added / 2);
    assert_memory_equal(row_chunk_unpack(chunk, &statistics_table, bytes, &buffer), added,
                        ROWS * sizeof *added);

    vector_free(&buffer);
    free(added);
    outbox_free(&outbox);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_rows_come_back_in_order_from_bounded_chunks),
        cmocka_unit_test(texts_are_repaired_and_measured),
        cmocka_unit_test(repetitive_rows_wait_in_less_room_and_come_back_whole),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
