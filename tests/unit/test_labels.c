/* The names in a .pcf and in a .row. */
#include "support/support.h"

#include "trace/formats/paraver/pcf.h"
#include "trace/formats/paraver/row.h"

static void values_apply_to_all_types_of_their_block(void **state)
{
    char text[] = "EVENT_TYPE\n0\t10\tFirst: a [b]\n9 11 Second\nPRECISION 2\nVALUES\n\n1 One\n"
                  "# 2 Two\nGRADIENT_NAMES\n3 Three\nEVENT_TYPE\n0 12 Third\n"
                  "STATES\r\n1   Running \r\nSTATES_COLOR\n1 {0,0,255}\n";
    struct labels labels = labels_make();
    struct unread_lines unread = pcf_parse(text, &labels);

    (void)state;
    assert_string_equal(labels_type(&labels, 10), "First: a [b]");
    assert_string_equal(labels_value(&labels, 10, 1), "One");
    assert_string_equal(labels_value(&labels, 11, 1), "One");
    assert_string_equal(labels_value(&labels, 12, 1), "1");
    assert_string_equal(labels_value(&labels, 10, 2), "2");
    assert_string_equal(labels_value(&labels, 10, 3), "3");
    assert_string_equal(labels_state(&labels, 1), "Running");
    assert_int_equal(unread.count, 0);
    labels_free(&labels);
}

static void a_later_definition_replaces_an_earlier_one(void **state)
{
    char text[] = "EVENT_TYPE\n0 10 Old\n0 11 Other\nVALUES\n1 First\n1 Second\n2 Kept\n"
                  "EVENT_TYPE\n0 10 New\nVALUES\n1 Third\n";
    struct labels labels = labels_make();

    (void)state;
    pcf_parse(text, &labels);
    assert_string_equal(labels_type(&labels, 10), "New");
    assert_string_equal(labels_value(&labels, 10, 1), "Third");
    assert_string_equal(labels_value(&labels, 10, 2), "Kept");
    assert_string_equal(labels_value(&labels, 11, 1), "Second");
    labels_free(&labels);
}

static void values_last_through_any_number_of_blocks(void **state)
{
    char text[] = "EVENT_TYPE\n0 10 A\nVALUES\n1 One\nEVENT_TYPE\n0 10 A\nVALUES\n2 Two\n"
                  "EVENT_TYPE\n0 10 A\n0 10 A\nVALUES\n3 Three\n";
    struct labels labels = labels_make();

    (void)state;
    pcf_parse(text, &labels);
    assert_string_equal(labels_value(&labels, 10, 1), "One");
    assert_string_equal(labels_value(&labels, 10, 2), "Two");
    assert_string_equal(labels_value(&labels, 10, 3), "Three");
    labels_free(&labels);
}

static void values_have_64_bits_and_shortened_names_are_made_whole(void **state)
{
    char text[] = "EVENT_TYPE\n0 10 A\nVALUES\n4294967297 Large\n-1 Negative\n"
                  "5 x_solve_..omp_fn.0 [x_solve_._omp_fn.0]\n6 f(...) [clone]\n";
    struct labels labels = labels_make();

    (void)state;
    pcf_parse(text, &labels);
    assert_string_equal(labels_value(&labels, 10, 4294967297), "Large");
    assert_string_equal(labels_value(&labels, 10, 1), "1");
    assert_string_equal(labels_value(&labels, 10, UINT64_MAX), "Negative");
    assert_string_equal(labels_value(&labels, 10, 5), "x_solve_._omp_fn.0");
    assert_string_equal(labels_value(&labels, 10, 6), "f(...) [clone]");
    labels_free(&labels);
}

static void lines_that_make_no_sense_are_counted(void **state)
{
    char text[] = "STATES\n0 Idle\nRunning\n2x y\nEVENT_TYPE\n0 Type\n";
    struct labels labels = labels_make();
    struct unread_lines unread = pcf_parse(text, &labels);

    (void)state;
    assert_int_equal(unread.count, 3);
    assert_int_equal(unread.first, 3);
    assert_string_equal(labels_state(&labels, 0), "Idle");
    assert_string_equal(labels_state(&labels, 2), "2");
    labels_free(&labels);
}

static void a_file_without_sections_is_not_passed_over_in_silence(void **state)
{
    char text[] = "STATES\r0 Idle\r1 Running\r";
    struct labels labels = labels_make();
    struct unread_lines unread = pcf_parse(text, &labels);

    (void)state;
    assert_int_equal(unread.count, 1);
    labels_free(&labels);
}

static void a_row_names_nodes_and_threads(void **state)
{
    char text[] = "LEVEL CPU SIZE 1\n1.host\n\nLEVEL THREAD SIZE 3\r\nthe master \r\n\r\nthird\r\n"
                  "LEVEL TASK SIZE 1\ntask\nLEVEL NODE SIZE 1\nhost";
    struct names names = names_make();

    (void)state;
    row_parse(text, &names);
    assert_string_equal(names_at(&names.threads, 0), "the master");
    assert_null(names_at(&names.threads, 1));
    assert_string_equal(names_at(&names.threads, 2), "third");
    assert_null(names_at(&names.threads, 3));
    assert_string_equal(names_at(&names.nodes, 0), "host");
    assert_null(names_at(&names.nodes, 1));
    names_free(&names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_apply_to_all_types_of_their_block),
        cmocka_unit_test(a_later_definition_replaces_an_earlier_one),
        cmocka_unit_test(values_last_through_any_number_of_blocks),
        cmocka_unit_test(values_have_64_bits_and_shortened_names_are_made_whole),
        cmocka_unit_test(lines_that_make_no_sense_are_counted),
        cmocka_unit_test(a_file_without_sections_is_not_passed_over_in_silence),
        cmocka_unit_test(a_row_names_nodes_and_threads),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
