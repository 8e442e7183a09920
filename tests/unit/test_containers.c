#include "support/support.h"

#include <stdio.h>

#include "base/integers.h"
#include "base/map.h"
#include "base/string_set.h"

struct tally {
    uint64_t key;
    uint64_t count;
};

static int compare_falling(const void *left, const void *right)
{
    return THREE_WAY(((const struct tally *)right)->key, ((const struct tally *)left)->key);
}

static void a_map_agrees_with_an_array(void **state)
{
    enum {
        KEYS = 3000
    };
    uint64_t counts[KEYS] = {0};
    struct map map = MAP_OF(struct tally, uint64_t);
    uint64_t seed = 1;

    (void)state;
    for (int i = 0; i < 2 * KEYS; i++) {
        uint64_t index = test_random(&seed, KEYS);
        uint64_t key = index << 40;
        bool is_new = false;
        struct tally *tally = map_enter(&map, &key, &is_new);
        assert_int_equal(is_new, counts[index] == 0);
        assert_int_equal(tally->count++, counts[index]++);
        if (is_new) {
            assert_int_equal(map_index_of(&map, tally), map.entries.count - 1);
        }
    }

    map_sort(&map, compare_falling);
    for (size_t i = 1; i < map.entries.count; i++) {
        assert_true(compare_falling(vector_at(&map.entries, i - 1), vector_at(&map.entries, i)) <
                    0);
    }
    for (uint64_t index = 0; index < KEYS; index++) {
        uint64_t key = index << 40;
        const struct tally *tally = map_find(&map, &key);
        assert_int_equal(tally != NULL ? tally->count : 0, counts[index]);
    }
    map_free(&map);
}

static void removing_an_entry_leaves_the_others_to_be_found(void **state)
{
    enum {
        KEYS = 500
    };
    bool is_held[KEYS] = {0};
    struct map map = MAP_OF(struct tally, uint64_t);
    uint64_t seed = 1;

    (void)state;
    for (int i = 0; i < 40 * KEYS; i++) {
        uint64_t key = test_random(&seed, KEYS);
        bool is_new = false;
        struct tally *tally = map_enter(&map, &key, &is_new);

        assert_int_equal(is_new, !is_held[key]);
        assert_int_equal(tally->count, is_new ? 0 : key + 1);
        tally->count = key + 1;
        is_held[key] = is_new;
        if (!is_new) {
            map_remove_at(&map, MAP_SLOT(&map, &key));
        }
    }
    map_free(&map);
}

static void every_byte_of_a_key_counts(void **state)
{
    (void)state;
    for (size_t size = 1; size <= 24; size++) {
        struct map map = {.entries = {.item_size = size}, .key_size = size};
        for (size_t round = 0; round < 2 * size; round++) {
            char key[24] = {0};
            key[round % size] = 1;
            assert_int_equal(map_index_of(&map, map_enter(&map, key, NULL)), round % size);
        }
        map_free(&map);
    }
}

static void a_freed_map_is_empty_and_usable(void **state)
{
    struct map map = MAP_OF(struct tally, uint64_t);
    uint64_t key = 0;

    (void)state;
    assert_null(map_find(&map, &key));
    ((struct tally *)map_enter(&map, &key, NULL))->count = 7;
    map_free(&map);

    assert_null(map_find(&map, &key));
    assert_int_equal(((struct tally *)map_enter(&map, &key, NULL))->count, 0);
    map_free(&map);
}

static void strings_keep_their_numbers_and_places(void **state)
{
    struct string_set set = {0};
    uint32_t number = 0;

    (void)state;
    assert_false(string_set_find(&set, "", 0, &number));
    assert_int_equal(string_set_intern(&set, "name 0 and more", 6), 0);
    const char *first = string_set_text(&set, 0);

    for (uint32_t round = 0; round < 20000; round++) {
        char name[32];
        size_t length = (size_t)snprintf(name, sizeof name, "name %u", round % 10000);
        assert_int_equal(string_set_intern(&set, name, length), round % 10000);
    }
    assert_ptr_equal(string_set_text(&set, 0), first);
    assert_string_equal(first, "name 0");
    assert_true(string_set_find(&set, "name 9999", 9, &number));
    assert_int_equal(number, 9999);
    assert_false(string_set_find(&set, "name 10000", 10, &number));
    string_set_free(&set);
}

static void a_string_is_all_of_its_bytes(void **state)
{
    struct string_set set = {0};

    (void)state;
    for (uint32_t round = 0; round < 8; round++) {
        assert_int_equal(string_set_intern(&set, "a\0b", round % 4), round % 4);
    }
    string_set_free(&set);
}

static void a_vector_zeroes_what_it_regains(void **state)
{
    struct vector vector = VECTOR_OF(int);

    (void)state;
    vector_append(&vector, (int[]){1, 2, 3}, 3);
    vector.count = 1;
    vector_push(&vector);
    vector_resize(&vector, 4);
    assert_memory_equal(vector.items, ((int[]){1, 0, 0, 0}), 4 * sizeof(int));
    vector_free(&vector);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array),
        cmocka_unit_test(removing_an_entry_leaves_the_others_to_be_found),
        cmocka_unit_test(every_byte_of_a_key_counts),
        cmocka_unit_test(a_freed_map_is_empty_and_usable),
        cmocka_unit_test(strings_keep_their_numbers_and_places),
        cmocka_unit_test(a_string_is_all_of_its_bytes),
        cmocka_unit_test(a_vector_zeroes_what_it_regains),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
