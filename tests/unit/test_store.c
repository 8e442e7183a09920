#include "support/support.h"

#include <glob.h>
#include <math.h>
#include <unistd.h>

#include "base/integers.h"
#include "base/memory.h"
#include "input/source.h"
#include "store/result.h"
#include "store/writer.h"

struct sample_row {
    int32_t small;
    const char *name;
    int64_t large;
    uint64_t huge;
    double real;
};

static const struct column sample_columns[] = {
    COLUMN(sample_row, small, "", "An int32_t"),   COLUMN(sample_row, name, "", "A text"),
    COLUMN(sample_row, large, "ns", "An int64_t"), COLUMN(sample_row, huge, "", "A uint64_t"),
    COLUMN(sample_row, real, "", "A double"),
};

static const struct table_spec root_table = ROOT_TABLE("samples", sample_row, sample_columns, "");
static const struct table_spec rank_table =
    RANK_TABLE("nested/samples", sample_row, sample_columns, "");

static struct writer *begin_result(const char *path, int64_t version)
{
    struct writer *writer = writer_create(path);

    writer_set_integer(writer, "format_version", version);
    writer_set_text(writer, "kind", "profile");
    return writer;
}

/* The caller closes the result. */
static struct result *commit_and_open(struct writer *writer, const char *path)
{
    struct error error;

    assert_true(writer_commit(writer, &error));
    struct result *result = result_open(path, &error);
    assert_non_null(result);
    return result;
}

static void assert_same_row(const struct sample_row *row, const struct sample_row *expected)
{
    assert_int_equal(row->small, expected->small);
    assert_string_equal(row->name, expected->name);
    assert_int_equal(row->large, expected->large);
    assert_int_equal(row->huge, expected->huge);
    assert_true(row->real == expected->real || (isnan(row->real) && isnan(expected->real)));
}

static void extreme_values_and_texts_of_any_width_come_back(void **state)
{
    static const int widths[] = {0, 1, 200, 201, 255, 70000};
    const char *path = test_text_file("result.h5", "");

    (void)state;
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        char *name = format_text("%*s", widths[i], "");
        const struct sample_row rows[] = {
            {INT32_MIN, name, INT64_MIN, 0, NAN},
            {INT32_MAX, widths[i] > 1 ? "é" : "", INT64_MAX, UINT64_MAX, -INFINITY},
        };
        struct dataset dataset = {.spec = &root_table, .rank = NO_RANK, .row_count = 2};
        struct writer *writer = begin_result(path, FORMAT_VERSION);
        struct table table = table_make(&root_table);
        struct error error;

        dataset.text_widths[1] = (uint8_t)smaller(strlen(name), UINT8_MAX);
        writer_append(writer, &dataset, &rows[0], 1);
        writer_append(writer, &dataset, &rows[1], 1);

        struct result *result = commit_and_open(writer, path);
        assert_true(result_read(result, NO_RANK, &table, &error));
        assert_int_equal(table.rows.count, 2);
        assert_same_row(vector_at(&table.rows, 0), &rows[0]);
        assert_same_row(vector_at(&table.rows, 1), &rows[1]);
        result_close(result);
        table_free(&table);
        free(name);
    }
}

static bool check_piece(void *context, const struct table *piece, struct error *error)
{
    int32_t *next = context;
    const struct sample_row *rows = piece->rows.items;

    (void)error;
    assert_true(piece->rows.count * sizeof *rows < 2 * MIB);
    for (size_t i = 0; i < piece->rows.count; i++) {
        assert_int_equal(rows[i].small, (*next)++);
    }
    return true;
}

static void a_large_table_of_a_rank_is_scanned_in_pieces(void **state)
{
    enum {
        ROWS = 150000
    };
    const char *path = test_text_file("result.h5", "");
    struct sample_row *rows = allocate(ROWS, sizeof *rows);
    struct dataset dataset = {.spec = &rank_table, .rank = 1234567, .row_count = ROWS};
    struct writer *writer = begin_result(path, FORMAT_VERSION);
    struct vector ranks = VECTOR_OF(int32_t);
    struct error error;
    uint64_t count = 1;
    int32_t next = 0;

    (void)state;
    for (int32_t i = 0; i < ROWS; i++) {
        rows[i].small = i;
    }
    writer_add_ranks(writer, 2);
    writer_append(writer, &dataset, rows, 7);
    writer_append(writer, &dataset, rows + 7, ROWS - 7);

    struct result *result = commit_and_open(writer, path);
    assert_true(result_scan(result, &rank_table, 1234567, check_piece, &next, &error));
    assert_int_equal(next, ROWS);
    assert_true(result_count(result, &rank_table, 1, &count, &error));
    assert_int_equal(count, 0);
    assert_true(result_ranks(result, &ranks, &error));
    assert_int_equal(ranks.count, 3);
    assert_memory_equal(ranks.items, ((int32_t[]){0, 1, 1234567}), 3 * sizeof(int32_t));
    result_close(result);
    vector_free(&ranks);
    free(rows);
}

/* The same table as a later release declares it, and one that the later release adds. */
struct grown_row {
    int32_t small;
    int64_t large;
    const char *kind;
    int32_t device;
    double share;
};

static const struct column grown_columns[] = {
    COLUMN(grown_row, small, "", ""),
    COLUMN(grown_row, large, "ns", ""),
    OPTIONAL_COLUMN(grown_row, kind, "cpu", "", ""),
    OPTIONAL_COLUMN(grown_row, device, -1, "", ""),
    OPTIONAL_COLUMN(grown_row, share, NAN, "", ""),
};

static const struct table_spec grown_table =
    RANK_TABLE("nested/samples", grown_row, grown_columns, "");
static const struct table_spec later_table = ROOT_TABLE("sample", grown_row, grown_columns, "");

static struct result *write_one_row(const struct table_spec *spec, const void *row)
{
    const char *path = test_text_file("result.h5", "");
    struct writer *writer = begin_result(path, FORMAT_VERSION);
    struct dataset dataset = {.spec = spec, .rank = 1, .row_count = 1, .text_widths = {0, 9, 9}};

    writer_list_tables(writer, "samples ranks/nested/samples");
    writer_add_ranks(writer, 2);
    writer_append(writer, &dataset, row, 1);
    return commit_and_open(writer, path);
}

static void an_older_file_implies_the_optional_columns(void **state)
{
    struct result *result = write_one_row(&rank_table, &(struct sample_row){7, "x", 8, 9, 0.5});
    struct table table = table_make(&grown_table);
    struct error error;

    (void)state;
    assert_true(result_read(result, 1, &table, &error));
    const struct grown_row *row = table.rows.items;
    assert_int_equal(row->small, 7);
    assert_int_equal(row->large, 8);
    assert_string_equal(row->kind, "cpu");
    assert_int_equal(row->device, -1);
    assert_true(isnan(row->share));

    assert_true(result_predates_column(result, &grown_table, "kind"));
    assert_false(result_predates_column(result, &grown_table, "large"));
    result_close(result);
    table_free(&table);
}

static void stored_optional_columns_are_read_and_required_ones_missed(void **state)
{
    struct result *result = write_one_row(&grown_table, &(struct grown_row){7, 8, "stream", 2, 1});
    struct table grown = table_make(&grown_table);
    struct table samples = table_make(&rank_table);
    struct error error;

    (void)state;
    assert_true(result_read(result, 1, &grown, &error));
    const struct grown_row *row = grown.rows.items;
    assert_string_equal(row->kind, "stream");
    assert_int_equal(row->device, 2);
    assert_false(result_predates_column(result, &grown_table, "kind"));

    assert_false(result_read(result, 1, &samples, &error));
    assert_contains(error.text, "is damaged");
    result_close(result);
    table_free(&samples);
    table_free(&grown);
}

static void an_empty_table_is_told_from_one_that_the_file_predates(void **state)
{
    struct result *result = write_one_row(&rank_table, &(struct sample_row){0});

    (void)state;
    assert_false(result_predates_table(result, &root_table));
    assert_false(result_predates_column(result, &root_table, "name"));
    assert_true(result_predates_table(result, &later_table));
    assert_true(result_predates_column(result, &later_table, "small"));
    result_close(result);
}

static void every_declared_table_fits_and_has_its_optional_columns_last(void **state)
{
    struct vector list = VECTOR_OF(const struct table_spec *);

    (void)state;
    catalog_list(RESULT_TRACE, &list);
    catalog_list(RESULT_PROFILE, &list);
    for (size_t i = 0; i < list.count; i++) {
        const struct table_spec *spec = *(const struct table_spec **)vector_at(&list, i);
        size_t text_count = spec->columns[0].type == COLUMN_TEXT;

        /* The flat layout adds the column `rank`. */
        assert_in_range(spec->column_count, 1, MOST_COLUMNS - 1);
        assert_false(spec->is_per_rank && table_column(spec, "rank") != NULL);
        assert_null(spec->columns[0].implied);
        for (size_t column = 1; column < spec->column_count; column++) {
            assert_true(spec->columns[column].implied != NULL ||
                        spec->columns[column - 1].implied == NULL);
            text_count += spec->columns[column].type == COLUMN_TEXT;
        }
        assert_in_range(text_count, 0, MOST_TEXT_COLUMNS);
    }
    vector_free(&list);
}

static void attributes_come_back_or_are_absent(void **state)
{
    const char *path = test_text_file("result.h5", "");
    struct writer *writer = begin_result(path, FORMAT_VERSION);
    int64_t value = 0;

    (void)state;
    writer_set_integer(writer, "duration_ns", INT64_MAX);
    writer_set_text(writer, "note", "señal");

    struct result *result = commit_and_open(writer, path);
    assert_int_equal(result_kind(result), RESULT_PROFILE);
    assert_true(result_integer(result, "duration_ns", &value));
    assert_int_equal(value, INT64_MAX);
    assert_string_equal(result_text(result, "note"), "señal");
    assert_false(result_integer(result, "note", &value));
    assert_false(result_integer(result, "absent", &value));
    assert_null(result_text(result, "absent"));
    result_close(result);
}

static void a_discarded_result_leaves_the_earlier_file_and_nothing_else(void **state)
{
    const char *path = test_text_file("earlier.h5", "earlier");
    char *hidden = format_text("%s/.[!.]*", test_directory());
    struct vector text = VECTOR_OF(char);
    struct error error;
    glob_t found;

    (void)state;
    writer_discard(begin_result(path, FORMAT_VERSION));
    assert_true(source_load(path, KIB, &text, &error));
    assert_string_equal(text.items, "earlier");
    assert_int_equal(glob(hidden, 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
    vector_free(&text);
    free(hidden);
}

static void a_failed_write_is_reported_at_the_commit(void **state)
{
    struct writer *writer = begin_result(test_directory(), FORMAT_VERSION);
    struct dataset dataset = {.spec = &root_table, .rank = NO_RANK, .row_count = 1};
    const struct sample_row row = {0};
    struct error error;

    (void)state;
    writer_add_ranks(writer, 2);
    writer_append(writer, &dataset, &row, 1);
    assert_false(writer_commit(writer, &error));
    assert_contains(error.text, "cannot write: it is a directory");
}

static void other_files_are_refused_with_the_reason(void **state)
{
    const char *path = test_text_file("other.h5", "#Paraver\n");
    struct error error;

    (void)state;
    assert_null(result_open(path, &error));
    assert_contains(error.text, "other.h5: not a shardprof result");

    assert_true(writer_commit(writer_create(path), &error));
    assert_null(result_open(path, &error));
    assert_contains(error.text, "an HDF5 file, but not a shardprof result");

    assert_true(writer_commit(begin_result(path, FORMAT_VERSION + 1), &error));
    assert_null(result_open(path, &error));
    assert_contains(error.text, "use a newer release");

    assert_int_equal(truncate(path, 200), 0);
    assert_null(result_open(path, &error));
    assert_contains(error.text, "damaged or cut short");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extreme_values_and_texts_of_any_width_come_back),
        cmocka_unit_test(a_large_table_of_a_rank_is_scanned_in_pieces),
        cmocka_unit_test(an_older_file_implies_the_optional_columns),
        cmocka_unit_test(stored_optional_columns_are_read_and_required_ones_missed),
        cmocka_unit_test(an_empty_table_is_told_from_one_that_the_file_predates),
        cmocka_unit_test(every_declared_table_fits_and_has_its_optional_columns_last),
        cmocka_unit_test(attributes_come_back_or_are_absent),
        cmocka_unit_test(a_discarded_result_leaves_the_earlier_file_and_nothing_else),
        cmocka_unit_test(a_failed_write_is_reported_at_the_commit),
        cmocka_unit_test(other_files_are_refused_with_the_reason),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
