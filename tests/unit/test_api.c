#include "support/support.h"

#include <hdf5.h>

#include "base/memory.h"
#include "shardprof/result.h"
#include "store/writer.h"
#include "tables/catalog.h"
#include "tables/common_tables.h"

enum {
    ROW_COUNT = 100000, /* several pieces */
    RANK_COUNT = 3,
};

static const char *const messages[] = {"", "short", "a longer one, \xc3\xa9"};

static int open_sample(void **state)
{
    const char *path = test_text_file("sample.h5", "");
    struct writer *writer = writer_create(path);
    struct dataset dataset = {.spec = &warnings_table,
                              .rank = NO_RANK,
                              .row_count = ROW_COUNT,
                              .text_widths = {1, 0, 1, 20}};
    struct warning_row *rows = allocate(ROW_COUNT, sizeof *rows);
    struct error error;

    for (int64_t i = 0; i < ROW_COUNT; i++) {
        rows[i] = (struct warning_row){.count = INT64_MAX - i, .message = messages[i % 3]};
    }
    writer_set_integer(writer, "format_version", FORMAT_VERSION);
    writer_set_text(writer, "kind", "trace");
    writer_list_tables(writer, "warnings ranks/regions");
    writer_add_ranks(writer, RANK_COUNT);
    writer_append(writer, &dataset, rows, ROW_COUNT);
    free(rows);

    *state = writer_commit(writer, &error) ? shardprof_result_open(path) : NULL;
    return *state == NULL;
}

static int close_sample(void **state)
{
    shardprof_result_close(*state);
    return 0;
}

static void any_rows_are_read_in_any_order(void **state)
{
    struct shardprof_table *table = shardprof_table_open(*state, "warnings", SHARDPROF_NO_RANK);
    int64_t *counts = allocate(ROW_COUNT, sizeof *counts);
    const char **texts = allocate(ROW_COUNT, sizeof *texts);
    uint64_t seed = 1;

    assert_int_equal(shardprof_table_row_count(table), ROW_COUNT);
    for (int round = 0; round < 20; round++) {
        uint64_t first = round == 0 ? 0 : test_random(&seed, ROW_COUNT);
        size_t count = round == 0 ? ROW_COUNT : test_random(&seed, ROW_COUNT - first + 1);

        assert_int_equal(shardprof_read_text(table, "message", first, count, texts), SHARDPROF_OK);
        assert_int_equal(shardprof_read_integer(table, "count", first, count, counts),
                         SHARDPROF_OK);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(counts[i], INT64_MAX - first - i);
            assert_string_equal(texts[i], messages[(first + i) % 3]);
        }
    }
    free(texts);
    free(counts);
    shardprof_table_close(table);
}

static void assert_wrong_usage(enum shardprof_status status, const char *message)
{
    assert_int_equal(status, SHARDPROF_WRONG_USAGE);
    assert_contains(shardprof_error(), message);
}

static void wrong_rows_columns_and_types_are_refused(void **state)
{
    struct shardprof_table *table = shardprof_table_open(*state, "warnings", SHARDPROF_NO_RANK);
    int64_t integer = 0;
    uint64_t natural = 0;
    double real = 0;

    assert_wrong_usage(shardprof_read_integer(table, "count", ROW_COUNT, 1, &integer),
                       "which has 100000");
    assert_wrong_usage(shardprof_read_integer(table, "count", UINT64_MAX, 2, &integer), "cannot");
    assert_wrong_usage(shardprof_read_integer(table, "none", 0, 1, &integer), "no column 'none'");
    assert_wrong_usage(shardprof_read_unsigned(table, "count", 0, 1, &natural),
                       "shardprof_read_integer");
    assert_wrong_usage(shardprof_read_real(table, "message", 0, 1, &real), "shardprof_read_text");

    assert_int_equal(shardprof_read_integer(table, "count", ROW_COUNT, 0, &integer), SHARDPROF_OK);
    assert_int_equal(shardprof_read_real(table, "count", 0, 1, &real), SHARDPROF_OK);
    assert_true(real == 0x1p63);
    shardprof_table_close(table);
}

static void wrong_tables_and_ranks_are_refused(void **state)
{
    static const struct {
        const char *name;
        int32_t rank;
        const char *message;
    } cases[] = {
        {"nodes", SHARDPROF_NO_RANK, "a trace has no table 'nodes'"},
        {"calls", 0, "takes SHARDPROF_NO_RANK"},
        {"ranks/calls", SHARDPROF_NO_RANK, "needs a rank"},
        {"ranks/calls", RANK_COUNT, "has no rank 3"},
        {"ranks/calls", -2, "has no rank -2"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(shardprof_table_open(*state, cases[i].name, cases[i].rank));
        assert_contains(shardprof_error(), cases[i].message);
    }
}

static void an_absent_table_has_its_columns_and_no_rows(void **state)
{
    struct shardprof_table *table = shardprof_table_open(*state, "ranks/regions", RANK_COUNT - 1);
    const struct shardprof_column *start = shardprof_table_column(table, 1);

    assert_int_equal(shardprof_table_row_count(table), 0);
    assert_contains(shardprof_table_description(table), "region");
    assert_string_equal(start->name, "start_ns");
    assert_string_equal(start->unit, "ns");
    assert_int_equal(start->type, SHARDPROF_INTEGER);
    assert_null(shardprof_table_column(table, SIZE_MAX));
    shardprof_table_close(table);
}

static void an_empty_table_is_told_from_one_that_the_file_predates(void **state)
{
    struct shardprof_table *empty = shardprof_table_open(*state, "ranks/regions", 0);
    struct shardprof_table *later = shardprof_table_open(*state, "ranks/waits", 0);

    assert_true(shardprof_table_is_known(empty, NULL));
    assert_true(shardprof_table_is_known(empty, "start_ns"));
    assert_false(shardprof_table_is_known(empty, "none"));
    assert_false(shardprof_table_is_known(later, NULL));
    assert_false(shardprof_table_is_known(later, "count"));
    shardprof_table_close(later);
    shardprof_table_close(empty);
}

static void attributes_are_read_by_their_own_type(void **state)
{
    int64_t version = 0;
    const char *kind = NULL;

    assert_int_equal(shardprof_result_integer(*state, "format_version", &version), SHARDPROF_OK);
    assert_int_equal(shardprof_result_text(*state, "kind", &kind), SHARDPROF_OK);
    assert_int_equal(shardprof_result_integer(*state, "kind", &version), SHARDPROF_FAILED);
    assert_int_equal(shardprof_result_text(*state, "format_version", &kind), SHARDPROF_FAILED);
    assert_int_equal(shardprof_result_integer(*state, "none", &version), SHARDPROF_FAILED);

    assert_contains(shardprof_error(), "sample.h5: has no integer attribute 'none'");
    assert_int_equal(version, FORMAT_VERSION);
    assert_string_equal(kind, "trace");
    assert_string_equal(shardprof_version(), SHARDPROF_VERSION);
}

static herr_t count_report(hid_t stack, void *count)
{
    (void)stack;
    ++*(int *)count;
    return 0;
}

static void the_callers_hdf5_handler_is_kept_and_not_called(void **state)
{
    int report_count = 0;
    int64_t value = 0;

    H5Eset_auto2(H5E_DEFAULT, count_report, &report_count);
    assert_null(shardprof_result_open(test_text_file("other.h5", "not HDF5")));
    assert_contains(shardprof_error(), "other.h5: not a shardprof result");
    assert_int_equal(shardprof_result_integer(*state, "none", &value), SHARDPROF_FAILED);
    assert_int_equal(report_count, 0);

    assert_true(H5Dclose(H5I_INVALID_HID) < 0);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    assert_int_equal(report_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_rows_are_read_in_any_order),
        cmocka_unit_test(wrong_rows_columns_and_types_are_refused),
        cmocka_unit_test(wrong_tables_and_ranks_are_refused),
        cmocka_unit_test(an_absent_table_has_its_columns_and_no_rows),
        cmocka_unit_test(an_empty_table_is_told_from_one_that_the_file_predates),
        cmocka_unit_test(attributes_are_read_by_their_own_type),
        cmocka_unit_test(the_callers_hdf5_handler_is_kept_and_not_called),
    };

    return cmocka_run_group_tests(tests, open_sample, close_sample);
}
