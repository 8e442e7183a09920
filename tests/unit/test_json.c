#include "support/support.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "syntax/json.h"
#include "syntax/json_head.h"

static struct json_document parsed(const char *text)
{
    struct json_document document = {0};
    struct error error;

    assert_true(json_parse(&document, "a.json", text, strlen(text), &error));
    return document;
}

static void assert_refused(const char *bytes, size_t size, const char *message)
{
    struct json_document document = {0};
    struct error error;

    assert_false(json_parse(&document, "a.json", bytes, size, &error));
    assert_contains(error.text, message);
    json_free(&document);
}

static void python_constants_are_numbers_only_outside_strings(void **state)
{
    struct json_document document =
        parsed("{\"NaN\": \"a \\\" NaN\", \"b\" : [1, {}, NaN], \"c\":Infinity,\"d\":-Infinity}");

    (void)state;
    assert_string_equal(json_text(document.root, "NaN", ""), "a \" NaN");
    assert_true(isnan(cJSON_GetArrayItem(json_member(document.root, "b"), 2)->valuedouble));
    assert_true(json_member(document.root, "c")->valuedouble == INFINITY);
    assert_string_equal(json_display(&document, json_member(document.root, "d")), "-Infinity");
    json_free(&document);
}

static void spellings_are_kept_on_request(void **state)
{
    static const char *const SPELLINGS[] = {"1", "1.0", "[true]", "9007199254740993", "NaN"};
    const char *text = "[1,1.0, [ true ],9007199254740993,NaN]";
    struct json_document document = {.keeps_spellings = true};
    struct error error;

    (void)state;
    assert_true(json_parse(&document, "a.json", text, strlen(text), &error));
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        assert_string_equal(json_display(&document, cJSON_GetArrayItem(document.root, (int)i)),
                            SPELLINGS[i]);
    }
    json_free(&document);
}

static void damage_is_named_with_its_line(void **state)
{
    static const char *const CASES[][2] = {
        {" \n", "a.json: the file is empty"},
        {"[1,\n2,\n", "a.json:3: the JSON stops early"},
        {"{\"a\":\n\"te", "a.json:2: the JSON stops early"},
        {"[1,\n?]", "a.json:2: invalid JSON at byte 4, near '?]'"},
        {"{\"a\": 1,\n}\n", "a.json:2: invalid JSON at byte 9, near '}'"},
        {"[NaN,\nNaNa]", "a.json:2: invalid JSON"},
        {"{}\n\n{}", "a.json:3: more text follows"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_refused(CASES[i][0], strlen(CASES[i][0]), CASES[i][1]);
    }
    assert_refused("[1,\n\0\0 2]", 9, "a.json:2: holds a NUL byte");
}

static void nesting_has_a_stated_limit(void **state)
{
    struct vector text = VECTOR_OF(char);

    (void)state;
    text_append(&text, "[");
    for (int i = 0; i < CJSON_NESTING_LIMIT; i++) {
        text_append(&text, "[");
    }
    text_append(&text, "NaN");
    for (int i = 0; i < CJSON_NESTING_LIMIT; i++) {
        text_append(&text, ",0]");
    }
    assert_refused(text.items, text.count, "deeper than the limit of 1000 levels");

    struct json_document document = parsed(text_string(&text) + 1);
    const cJSON *innermost = document.root;
    while (innermost->child != NULL) {
        innermost = innermost->child;
    }
    assert_true(isnan(innermost->valuedouble));
    json_free(&document);
    vector_free(&text);
}

static void a_wrong_member_is_named_with_its_line(void **state)
{
    struct json_document document = parsed("{\"a\": {\"x\": [1]},\n\"b\":\n{\n\"c\": 1}}");
    const cJSON *inner = json_member(document.root, "b");
    struct error error;

    (void)state;
    assert_non_null(json_require(&document, inner, "c", cJSON_Number, &error));
    assert_null(json_require(&document, inner, "c", cJSON_Array, &error));
    assert_string_equal(error.text, "a.json:4: \"c\" is a number, where an array was expected");
    assert_null(json_require(&document, inner, "C", cJSON_Number, &error));
    assert_string_equal(error.text, "a.json:3: expected an object with \"C\"");
    json_free(&document);
}

static void a_document_is_reused(void **state)
{
    struct json_document document = parsed("[1]");
    struct error error;

    (void)state;
    assert_true(json_load(&document, test_text_file("b", "\xef\xbb\xbf{\"a\": 2}\r\n"), &error));
    assert_int_equal(json_member(document.root, "a")->valuedouble, 2);
    json_free(&document);
}

static void a_head_shows_only_its_own_members(void **state)
{
    const char *head = " [ {\"a\": {\"b\": \"c\"}, \"d\": \"e\", \"f\": [1, \"cu";

    (void)state;
    assert_true(json_head_has_member(head, "[{", "a"));
    assert_true(json_head_has_member(head, "[{", "f"));
    assert_false(json_head_has_member(head, "[{", "b"));
    assert_false(json_head_has_member(head, "[{", "e"));
    assert_false(json_head_has_member(head, "{", "a"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(python_constants_are_numbers_only_outside_strings),
        cmocka_unit_test(spellings_are_kept_on_request),
        cmocka_unit_test(damage_is_named_with_its_line),
        cmocka_unit_test(nesting_has_a_stated_limit),
        cmocka_unit_test(a_wrong_member_is_named_with_its_line),
        cmocka_unit_test(a_document_is_reused),
        cmocka_unit_test(a_head_shows_only_its_own_members),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
