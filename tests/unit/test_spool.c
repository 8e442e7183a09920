#include "support/support.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/spool.h"
#include "base/vector.h"

static void fill(unsigned char *bytes, size_t size, uint64_t *seed)
{
    uint64_t first = test_random(seed, 251);

    for (size_t i = 0; i < size; i++) {
        bytes[i] = (unsigned char)((first + i) % 251);
    }
}

static void assert_holds(struct spool *spool, const struct vector *model, uint64_t offset,
                         size_t size)
{
    void *bytes = allocate(size, 1);
    const void *resident = spool_resident(spool, offset, size);

    spool_read(spool, offset, size, bytes);
    assert_int_equal(memcmp(bytes, vector_at(model, offset), size), 0);
    if (resident != NULL) {
        assert_int_equal(memcmp(resident, bytes, size), 0);
    }
    free(bytes);
}

/* Does one random thing to both the spool and a plain vector. */
static void take_step(struct spool *spool, struct vector *model, uint64_t *seed)
{
    size_t size = 1 + test_random(seed, (uint64_t)1 << test_random(seed, 20));
    uint64_t action = model->count == 0 ? 0 : test_random(seed, 6);

    if (action < 4) {
        unsigned char *bytes = vector_extend(model, size);
        fill(bytes, size, seed);
        if (action < 2) {
            spool_append(spool, bytes, size);
        } else {
            memcpy(spool_extend(spool, size), bytes, size);
        }
        return;
    }

    size = smaller(size, model->count);
    uint64_t offset = test_random(seed, model->count - size + 1);
    if (action == 4) {
        fill(vector_at(model, offset), size, seed);
        spool_overwrite(spool, offset, size, vector_at(model, offset));
    } else {
        assert_holds(spool, model, offset, size);
    }
}

static void a_spool_is_a_vector_under_any_budget(void **state)
{
    static const size_t budgets[] = {0, 100, 70000, MIB, GIB};
    uint64_t seed = 2;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        struct spool *spool = spool_create(budgets[i], test_directory());
        struct vector model = VECTOR_OF(char);
        struct error error;

        for (int use = 0; use < 2; use++) {
            spool_clear(spool);
            model.count = 0;
            for (int step = 0; step < 200; step++) {
                take_step(spool, &model, &seed);
                assert_int_equal(spool_size(spool), model.count);
            }
            assert_holds(spool, &model, 0, model.count);
            assert_true(model.count - spool_spilled_size(spool) <= larger(budgets[i], 1));
            assert_int_equal(spool_spilled_size(spool) > 0, budgets[i] < GIB);
            assert_true(spool_check(spool, &error));
        }
        vector_free(&model);
        spool_destroy(spool);
    }
}

static void resident_bytes_never_move_and_keep_their_alignment(void **state)
{
    enum {
        COUNT = 40,
        SIZE = 300001,
    };
    struct spool *spool = spool_create(TIB, test_directory());
    char *places[COUNT];

    (void)state;
    for (size_t i = 0; i < COUNT; i++) {
        places[i] = memset(spool_extend(spool, SIZE), (int)i, SIZE);
    }
    for (size_t i = 0; i < COUNT; i++) {
        assert_ptr_equal(spool_resident(spool, i * SIZE, SIZE), places[i]);
        assert_int_equal((uintptr_t)places[i] % 64, i * SIZE % 64);
        assert_int_equal(places[i][0] + places[i][SIZE - 1], 2 * i);
    }
    spool_destroy(spool);
}

static void released_bytes_give_their_memory_back_and_the_rest_stay(void **state)
{
    enum {
        COUNT = 100,
        SIZE = 300001,
        LAG = 16, /* pieces that are more than a huge page */
    };
    struct spool *spool = spool_create(TIB, test_directory());
    char *places[COUNT];
    size_t given_back = 0;

    (void)state;
    for (size_t i = 0; i < COUNT; i++) {
        places[i] = memset(spool_extend(spool, SIZE), (int)i + 1, SIZE);
    }
    for (size_t i = 0; i < COUNT; i++) {
        spool_release(spool, i * SIZE);
        assert_int_equal(places[i][0] + places[i][SIZE - 1], 2 * (i + 1));
    }

    /* A page that was given back reads as zeros. */
    for (size_t i = 0; i < COUNT - LAG; i++) {
        given_back += places[i][0] == 0;
    }
    assert_in_range(given_back, COUNT / 2, COUNT - LAG);
    spool_destroy(spool);
}

static void a_spool_spills_when_the_system_refuses_memory(void **state)
{
    static unsigned char bytes[MIB];
    static unsigned char copy[MIB];
    struct spool *spool = spool_create(GIB, test_directory());
    struct rlimit limit;
    struct error error;
    uint64_t seed = 3;

    (void)state;
    fill(bytes, MIB, &seed);
    spool_append(spool, bytes, MIB);

    /* A sanitizer's allocator needs address space for its first block of any size. */
    assert_true(spool_check_directory(test_directory(), &error));
    assert_int_equal(getrlimit(RLIMIT_AS, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){0, limit.rlim_max}), 0);
    for (int i = 0; i < 4; i++) {
        spool_append(spool, bytes, MIB);
    }
    assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);

    assert_true(spool_spilled_size(spool) > 0);
    spool_read(spool, 4 * MIB, MIB, copy);
    assert_memory_equal(copy, bytes, MIB);
    assert_true(spool_check(spool, &error));
    spool_destroy(spool);
}

static void the_scratch_file_has_no_name(void **state)
{
    char *directory = format_text("%s/scratch", test_directory());
    struct spool *spool = spool_create(2, directory);
    struct error error;
    char bytes[6];

    (void)state;
    assert_int_equal(mkdir(directory, 0700), 0);
    assert_true(spool_check_directory(directory, &error));
    spool_append(spool, "spill", 6);
    assert_true(spool_check(spool, &error));

    assert_int_equal(rmdir(directory), 0);
    spool_read(spool, 0, 6, bytes);
    assert_string_equal(bytes, "spill");
    spool_destroy(spool);
    free(directory);
}

static void a_bad_directory_matters_only_past_the_budget(void **state)
{
    const char *directory = test_text_file("not a directory", "");
    struct spool *spool = spool_create(4, directory);
    struct error error;
    char bytes[8];

    (void)state;
    spool_append(spool, "kept", 4);
    assert_true(spool_check(spool, &error));

    spool_append(spool, "lost", 4);
    spool_read(spool, 0, 8, bytes);
    assert_memory_equal(bytes, "kept\0\0\0\0", 8);
    assert_false(spool_check(spool, &error));
    assert_contains(error.text, "not a directory: cannot keep scratch data there");
    assert_false(spool_check_directory(directory, &error));
    spool_destroy(spool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spool_is_a_vector_under_any_budget),
        cmocka_unit_test(resident_bytes_never_move_and_keep_their_alignment),
        cmocka_unit_test(released_bytes_give_their_memory_back_and_the_rest_stay),
        cmocka_unit_test(a_spool_spills_when_the_system_refuses_memory),
        cmocka_unit_test(the_scratch_file_has_no_name),
        cmocka_unit_test(a_bad_directory_matters_only_past_the_budget),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
