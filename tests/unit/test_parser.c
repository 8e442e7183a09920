/* The vector scanners, the skimmer and the portable scanner give the same records and errors. */
#include "support/support.h"

#include <inttypes.h>

#include "base/text.h"
#include "support/parsing.h"

enum {
    SEEDS = 3000,
    FLAG_CHOICES = 32,
    KEEPS_RECORDS = 1,
    SKIPS_BAD_LINES = 2,
    CUTS = 16,
};

/* Of any length up to `bits`, and at times with leading zeros. */
static void add_number(struct vector *text, uint64_t *random, uint64_t bits)
{
    uint64_t number = test_random(random, UINT64_MAX) >> (63 - test_random(random, bits));
    int width = test_random(random, 50) == 0 ? (int)test_random(random, 70) : 0;

    text_printf(text, ":%0*" PRIu64, width, number);
}

static void add_thread(struct vector *text, uint64_t *random)
{
    static const char *const threads[] = {"1:1:1", "1:1:1", "1:1:3", "1:3:1", "2:1:1", "2:1:12"};

    add_number(text, random, 12);
    text_printf(text, ":%s", threads[test_random(random, COUNT_OF(threads))]);
}

static void add_pairs(struct vector *text, uint64_t *random)
{
    static const uint32_t types[] = {0,        60002,    40000012, 42000050, 42000059,
                                     44000001, 50000001, 50000002, 50100004, 60000001,
                                     60000018, 60000019, 60000118, 70000001, UINT32_MAX};
    /* A few lines are longer than the text that a vector scanner takes at once. */
    uint64_t count = 1 + test_random(random, test_random(random, 100) == 0 ? 400 : 10);
    bool has_counters = test_random(random, 2) == 0;

    for (uint32_t i = 0; i < count; i++) {
        bool is_counter = has_counters && i < 9;
        text_printf(text, ":%" PRIu32,
                    is_counter ? 42000050 + i : types[test_random(random, COUNT_OF(types))]);
        add_number(text, random, is_counter ? 33 : 64);
    }
}

static void add_message(struct vector *text, uint64_t *random)
{
    add_number(text, random, 63);
    add_thread(text, random);
    for (int field = 0; field < 4; field++) {
        add_number(text, random, 63);
    }
}

static void add_line(struct vector *text, uint64_t *random)
{
    static const char *const others[] = {"\n",
                                         "# 1:2\n",
                                         "c:1:1:2:1:3\n",
                                         "4:1:1:1:1:5:1:8:8:0:1\n",
                                         " 1:1:1:1:1:5:6:1 \r\n",
                                         "1:1:1:1:1:5:-1:1\n"};
    uint64_t kind = test_random(random, 20) == 0 ? 0 : 1 + test_random(random, 3);

    if (kind == 0) {
        text_append(text, others[test_random(random, COUNT_OF(others))]);
        return;
    }
    text_printf(text, "%" PRIu64, kind);
    add_thread(text, random);
    add_number(text, random, 63);
    if (kind == 1) {
        add_number(text, random, 63);
        add_number(text, random, 32);
    } else if (kind == 2) {
        add_pairs(text, random);
    } else {
        add_message(text, random);
    }
    text_append(text, "\n");
}

/* Changes, adds or removes one byte before the last line end. */
static void mutate(struct vector *text, uint64_t *random)
{
    static const char likely[] = "::\n\n0199/;- \r#\x80\xb0\xba";
    uint64_t kind = test_random(random, 4);

    if (text->count < 2) {
        return;
    }
    vector_reserve(text, text->count + 1);

    size_t index = test_random(random, text->count - 1);
    char *place = vector_at(text, index);
    if (kind == 0) {
        memmove(place, place + 1, --text->count - index);
        return;
    }
    if (kind == 1) {
        memmove(place + 1, place, text->count++ - index);
    }
    *place = (char)(kind == 2 ? (char)test_random(random, 256)
                              : likely[test_random(random, sizeof likely)]);
}

/* Returns how many of the texts were accepted. */
static size_t compare_random_texts(int mutations)
{
    struct vector text = VECTOR_OF(char);
    size_t accepted = 0;

    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint64_t random = seed << 32;

        text.count = 0;
        for (uint64_t lines = 1 + test_random(&random, 100); lines > 0; lines--) {
            add_line(&text, &random);
        }
        for (int i = 0; i < mutations; i++) {
            mutate(&text, &random);
        }

        struct comparison comparison =
            compare_scanners(text.items, text.count, (unsigned)(seed % FLAG_CHOICES));
        if (!comparison.is_same) {
            fail_msg("the scanners differ for seed %" PRIu64, seed);
        }
        accepted += comparison.is_accepted;
    }
    vector_free(&text);
    return accepted;
}

static void need_vector_scanner(void)
{
    vector_scanner *scanners[MOST_SCANNERS];

    if (scanners_for_this_processor(scanners) == 1) {
        skip();
    }
}

static void valid_lines_give_the_same_records(void **state)
{
    (void)state;
    need_vector_scanner();
    assert_int_equal(compare_random_texts(0), SEEDS);
}

/* Half of the runs skip bad lines, and most of the others must meet one. */
static void mutated_lines_give_the_same_records_and_errors(void **state)
{
    (void)state;
    need_vector_scanner();
    assert_in_range(compare_random_texts(1), SEEDS / 2, SEEDS * 3 / 4);
    assert_in_range(compare_random_texts(20), SEEDS / 2, SEEDS * 3 / 4);
}

/* Few threads, types and times, so that lines outdo each other and tie. */
static void add_line_outside_cut(struct vector *text, uint64_t *random)
{
    static const char *const objects[] = {"1:1:1:1", "2:1:1:1", "1:2:1:12", "1234567890:1:3:1"};
    static const char *const pairs[] = {"7",        "17",       "42000050", "042000050",
                                        "50000001", "54000009", "60000019"};
    static const uint64_t times[] = {0, 5, 5, 198, 199, 301, 302, 302, 999};
    uint64_t kind = 1 + test_random(random, 6);
    uint64_t time = test_random(random, 300) == 0 ? 200 + 100 * test_random(random, 2)
                                                  : times[test_random(random, COUNT_OF(times))];

    text_printf(text, "%" PRIu64 ":%s:%" PRIu64, kind > 3 ? 2 : kind,
                objects[test_random(random, COUNT_OF(objects))], time);
    if (kind == 1) {
        text_printf(text, ":%" PRIu64 ":1", time + test_random(random, 3));
    } else if (kind == 3) {
        text_append(text, ":250:1:1:1:3:250:250:8:0");
    } else {
        for (uint64_t count = 1 + test_random(random, 3); count > 0; count--) {
            text_printf(text, ":%s:%" PRIu64, pairs[test_random(random, COUNT_OF(pairs))],
                        test_random(random, 1000));
        }
    }
    text_append(text, "\n");
}

static void skimming_leaves_out_nothing_that_a_cut_needs_or_refuses(void **state)
{
    struct vector text = VECTOR_OF(char);
    size_t accepted = 0;

    (void)state;
    need_vector_scanner();
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint64_t random = seed << 32;

        text.count = 0;
        for (uint64_t lines = 1 + test_random(&random, 400); lines > 0; lines--) {
            add_line_outside_cut(&text, &random);
        }
        for (uint64_t i = 0; i < seed % 3 * 2; i++) {
            mutate(&text, &random);
        }

        struct comparison comparison =
            compare_scanners(text.items, text.count, CUTS | (seed % 2 > 0 ? SKIPS_BAD_LINES : 0));
        if (!comparison.is_same) {
            fail_msg("skimming differs for seed %" PRIu64, seed);
        }
        accepted += comparison.is_accepted;
    }
    assert_in_range(accepted, SEEDS * 2 / 3, SEEDS * 3 / 4);
    vector_free(&text);
}

static void numbers_at_the_limits_are_read_alike_at_every_offset(void **state)
{
    static const struct {
        const char *digits;
        bool is_valid;
    } numbers[] = {
        {"99999999", true},
        {"100000000", true},
        {"9999999999999999", true},
        {"10000000000000000", true},
        {"18446744073709551615", true},
        {"000000018446744073709551615", true},
        {"18446744073709551616", false},
        {"99999999999999999999", false},
        {"100000000000000000000000000000000", false},
        {"", false},
    };
    struct vector text = VECTOR_OF(char);

    (void)state;
    need_vector_scanner();
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        for (int offset = 0; offset < 300; offset++) {
            text.count = 0;
            for (int line = 0; line < offset; line++) {
                text_append(&text, "1:1:1:1:1:5:60:1\n");
            }
            text_printf(&text, "2:1:1:1:1:5:7:%s\n", numbers[i].digits);

            struct comparison comparison = compare_scanners(text.items, text.count, KEEPS_RECORDS);
            assert_true(comparison.is_same);
            assert_int_equal(comparison.is_accepted, numbers[i].is_valid);
        }
    }
    vector_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_lines_give_the_same_records),
        cmocka_unit_test(mutated_lines_give_the_same_records_and_errors),
        cmocka_unit_test(skimming_leaves_out_nothing_that_a_cut_needs_or_refuses),
        cmocka_unit_test(numbers_at_the_limits_are_read_alike_at_every_offset),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
