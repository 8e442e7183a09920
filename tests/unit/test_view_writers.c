/* The grid, the screen, JSON and the spelling of numbers. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "support/support.h"
#include "views/writers/grid.h"
#include "views/writers/json.h"
#include "views/writers/numbers.h"

struct capture {
    struct screen screen;
    char *text;
    size_t size;
};

static void capture_begin(struct capture *capture, size_t width)
{
    capture->screen =
        (struct screen){.stream = open_memstream(&capture->text, &capture->size), .width = width};
}

static void assert_captured(struct capture *capture, const char *expected)
{
    assert_int_equal(fclose(capture->screen.stream), 0);
    assert_string_equal(capture->text, expected);
    free(capture->text);
}

static struct grid make_grid(const char *name, const char *count)
{
    struct grid grid = grid_make();

    grid_column(&grid, "name", GRID_NAME);
    grid_column(&grid, "n", GRID_NUMBER);
    grid_cell(&grid, name);
    grid_cell(&grid, count);
    return grid;
}

static void grid_aligns_by_terminal_columns(void **state)
{
    struct grid grid = make_grid("漢字é", "12");
    struct capture capture;

    (void)state;
    grid_cell(&grid, "a\tb");
    grid_cell(&grid, "");
    capture_begin(&capture, 0);
    grid_print(&grid, &capture.screen);
    assert_captured(&capture, "name     n\n"
                              "漢字é   12\n"
                              "a\\x09b\n");
    grid_free(&grid);
}

static void grid_cuts_names_between_characters_to_fit_the_terminal(void **state)
{
    struct grid grid = make_grid("漢字漢字漢字漢字漢字漢字漢字漢字end", "1");
    struct capture capture;

    (void)state;
    capture_begin(&capture, 24);
    grid_print(&grid, &capture.screen);
    assert_captured(&capture, "name                   n\n"
                              "漢字漢字漢字...字end   1\n");
    grid_free(&grid);
}

static void grid_repeats_its_header_only_when_a_column_widens(void **state)
{
    struct grid grid = make_grid("a", "1");
    struct capture capture;

    (void)state;
    capture_begin(&capture, 0);
    grid_print(&grid, &capture.screen);
    for (int count = 9; count <= 10; count++) {
        grid_cell(&grid, "b");
        grid_printf(&grid, "%d", count);
        grid_print(&grid, &capture.screen);
    }
    assert_captured(&capture, "name  n\na     1\nb     9\nname   n\nb     10\n");
    grid_free(&grid);
}

static void markdown_has_no_markup_from_names(void **state)
{
    struct grid grid = make_grid(" a|<b>[c](d)*", "1");
    struct capture capture;

    (void)state;
    grid_tone(&grid, TONE_BAD);
    capture_begin(&capture, 0);
    grid_print_markdown(&grid, capture.screen.stream);
    assert_captured(&capture, "| name | n |\n"
                              "| :-- | --: |\n"
                              "| &nbsp;a\\|\\<b\\>\\[c\\](d)\\* | **1** |\n");
    grid_free(&grid);
}

static void paragraph_wraps_under_its_lead(void **state)
{
    struct capture capture;

    (void)state;
    capture_begin(&capture, 12);
    screen_paragraph(&capture.screen, TONE_BAD, "- ", "one two six unbreakable_word and more");
    assert_captured(&capture, "- one two\n  six\n  unbreakable_word\n  and more\n");
}

static void json_is_safe_in_a_script_and_valid_for_any_bytes(void **state)
{
    struct capture capture;

    (void)state;
    capture_begin(&capture, 0);
    struct json json = {.stream = capture.screen.stream, .is_in_script = true};
    json_begin_object(&json);
    json_string(json_key(&json, "a\"b"), "</script>&\xff\n");
    json_begin_array(json_key(&json, "list"));
    json_integer(&json, INT64_MIN);
    json_unsigned(&json, UINT64_MAX);
    json_real(&json, -INFINITY);
    json_begin_array(&json);
    json_end_array(&json);
    json_boolean(&json, true);
    json_end_array(&json);
    json_end_object(&json);
    assert_captured(&capture, "{\"a\\\"b\":\"\\u003c/script\\u003e\\u0026\\\\xff\\u000a\","
                              "\"list\":[-9223372036854775808,18446744073709551615,null,[],true]}");
}

static void exact_reals_are_short_and_read_back(void **state)
{
    uint64_t seed = 1;

    (void)state;
    assert_string_equal(exact_real(0.1).text, "0.1");
    assert_string_equal(exact_real(1.0 / 3).text, "0.3333333333333333");
    assert_string_equal(exact_real(-DBL_MAX).text, "-1.7976931348623157e+308");
    for (int i = 0; i < 10000; i++) {
        double value = ldexp((double)test_random(&seed, UINT64_C(1) << 53), i % 200 - 150);
        assert_true(strtod(exact_real(value).text, NULL) == value);
    }
}

static void quantities_follow_their_unit(void **state)
{
    static const struct {
        double value;
        const char *unit;
        const char *text;
    } cases[] = {
        {1500, "us", "1.50 ms"},      {0.25, "s", "250 ms"},   {3072, "bytes", "3.00 KiB"},
        {0.875, "fraction", "87.5%"}, {NAN, "ns", "-"},        {-1234567.4, "", "-1,234,567"},
        {0.012345678, "", "0.01235"}, {INFINITY, "ns", "inf"}, {-123456, "cycles", "-123,456"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(human_quantity(cases[i].value, cases[i].unit).text, cases[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grid_aligns_by_terminal_columns),
        cmocka_unit_test(grid_cuts_names_between_characters_to_fit_the_terminal),
        cmocka_unit_test(grid_repeats_its_header_only_when_a_column_widens),
        cmocka_unit_test(markdown_has_no_markup_from_names),
        cmocka_unit_test(paragraph_wraps_under_its_lead),
        cmocka_unit_test(json_is_safe_in_a_script_and_valid_for_any_bytes),
        cmocka_unit_test(exact_reals_are_short_and_read_back),
        cmocka_unit_test(quantities_follow_their_unit),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
