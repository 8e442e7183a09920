#include "support/support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/text.h"
#include "syntax/json_stream.h"

static struct json_item next_of_kind(struct json_stream *stream, enum json_kind kind)
{
    struct json_item item;
    struct error error;

    assert_true(json_stream_next(stream, &item, &error));
    assert_int_equal(item.kind, kind);
    return item;
}

static const char *gzip_file(const char *name, const struct vector *text)
{
    const char *path = test_text_file(name, "");
    gzFile file = gzopen(path, "wb1");

    assert_int_equal(gzwrite(file, text->items, (unsigned)text->count), text->count);
    assert_int_equal(gzclose(file), Z_OK);
    return path;
}

static void check_event(struct json_stream *stream, int number)
{
    struct error error;
    int64_t time = 0;

    next_of_kind(stream, JSON_OBJECT);
    struct json_item item = next_of_kind(stream, JSON_NUMBER);
    assert_string_equal(item.name, "ts");
    assert_true(decimal_to_integer(&item.number, 3, &time));
    assert_int_equal(time, INT64_C(1712195495505582000) + number % 1000);

    item = next_of_kind(stream, JSON_STRING);
    assert_string_equal(item.name, "n\xc3\xa9");
    assert_int_equal(item.length, 2 + number % 37);
    assert_memory_equal(item.text, "\"\\", 2);

    item = next_of_kind(stream, JSON_ARRAY);
    assert_true(json_stream_skip(stream, &item, &error));
    next_of_kind(stream, JSON_NOT_FINITE);
    next_of_kind(stream, JSON_END);
    assert_int_equal(stream->line, number + 2);
}

/* Events of many lengths, so that the buffer ends within every kind of item. */
static void a_long_file_is_read_in_a_small_buffer(void **state)
{
    enum {
        EVENTS = 100000
    };
    struct vector text = VECTOR_OF(char);
    struct json_stream stream = {0};
    struct error error;

    (void)state;
    text_append(&text, "[");
    for (int i = 0; i < EVENTS; i++) {
        text_printf(&text,
                    "%s\n{\"ts\": 1712195495505582.%03d, \"n\\u00e9\": \"\\\"\\\\%*s\", "
                    "\"args\": [{\"]\": null}, 1e-5, false], \"x\": -Infinity}",
                    i > 0 ? "," : "", i % 1000, i % 37, "");
    }
    text_append(&text, "]\n");

    const char *paths[] = {test_file("plain", text.items, text.count), gzip_file("packed", &text)};
    for (size_t file = 0; file < COUNT_OF(paths); file++) {
        assert_true(json_stream_open(&stream, paths[file], &error));
        next_of_kind(&stream, JSON_ARRAY);
        for (int i = 0; i < EVENTS; i++) {
            check_event(&stream, i);
        }
        next_of_kind(&stream, JSON_END);
        assert_true(json_stream_finish(&stream, &error));
        assert_true(stream.buffer.capacity < text.count / 16);
    }
    json_stream_free(&stream);
    vector_free(&text);
}

static void assert_refused(const struct vector *text, const char *message)
{
    struct json_stream stream = {0};
    struct error error;

    assert_true(json_stream_open(&stream, test_file("bad", text->items, text->count), &error));
    struct json_item item = next_of_kind(&stream, JSON_ARRAY);
    assert_false(json_stream_skip(&stream, &item, &error) && json_stream_finish(&stream, &error));
    assert_contains(error.text, message);
    json_stream_free(&stream);
}

static void a_fault_past_the_first_buffer_has_its_place(void **state)
{
    static const char *const CASES[][2] = {
        {"1 2]", "bad:2: invalid JSON at byte 500007, near '2]'"},
        {"\"a\\q\"]", "bad:2: invalid JSON at byte 500007, near '\\q\"]'"},
        {"1,]", "bad:2: invalid JSON at byte 500007"},
        {"1}", "bad:2: invalid JSON at byte 500006"},
        {"\ntru", "bad:3: the JSON stops early"},
        {"1.5e", "bad:2: the JSON stops early"},
        {"1]\n\n,", "bad:4: more text follows"},
    };
    struct vector text = VECTOR_OF(char);

    (void)state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        text.count = 0;
        text_printf(&text, "[\"%500000s\",\n%s", "", CASES[i][0]);
        assert_refused(&text, CASES[i][1]);
    }
    vector_free(&text);
}

static void numbers_become_integers_exactly_or_not_at_all(void **state)
{
    static const struct {
        const char *text;
        int64_t thousandths; /* -1 if they do not fit */
    } CASES[] = {
        {"9223372036854775.807", INT64_MAX},
        {"9223372036854775.808", -1},
        {"1712195495505582.98899999", INT64_C(1712195495505582988)},
        {"-0.0029", -2},
        {"1.5e3", 1500000},
        {"0e999999999999", 0},
        {"1e16", -1},
        {"100000000000000000000", -1},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *end = strchr(CASES[i].text, '\0');
        struct decimal number;
        int64_t value = -1;

        assert_ptr_equal(decimal_scan(CASES[i].text, end, &number), end);
        assert_int_equal(decimal_to_integer(&number, 3, &value), CASES[i].thousandths != -1);
        assert_int_equal(value, CASES[i].thousandths);
    }
}

static void doubles_are_those_of_strtod(void **state)
{
    uint64_t seed = 1;

    (void)state;
    for (int i = 0; i < 200000; i++) {
        char text[80];
        double value = 0;

        snprintf(text, sizeof text, "%s%" PRIu64 ".%0*" PRIu64 "e%d", i % 2 == 0 ? "" : "-",
                 test_random(&seed, UINT64_C(1) << test_random(&seed, 40)),
                 (int)test_random(&seed, 24),
                 test_random(&seed, UINT64_C(1) << test_random(&seed, 63)),
                 (int)test_random(&seed, 30) - 20);
        assert_true(decimal_parse(text, strlen(text), &value));
        assert_memory_equal(&value, &(double){strtod(text, NULL)}, sizeof value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_file_is_read_in_a_small_buffer),
        cmocka_unit_test(a_fault_past_the_first_buffer_has_its_place),
        cmocka_unit_test(numbers_become_integers_exactly_or_not_at_all),
        cmocka_unit_test(doubles_are_those_of_strtod),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
