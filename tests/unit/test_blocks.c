#include "support/support.h"

#include "base/integers.h"
#include "base/memory.h"
#include "trace/sort/block_kernels.h"
#include "trace/sort/segment.h"

enum {
    SEEDS = 400,
    MOST_RECORDS = 700,
};

static struct block_layout random_layout(uint64_t *seed)
{
    size_t words = 1 + test_random(seed, BLOCK_WORDS);

    return (struct block_layout){
        .record_size = sizeof(uint32_t) * words,
        .block_count = 1 + test_random(seed, 150),
        .rising = (uint32_t)test_random(seed, 1 << BLOCK_WORDS),
        .holds_spans = words >= 4 && test_random(seed, 2) == 1,
    };
}

/* Each word has a range of its own, and may or may not rise, whatever the layout says. There is no
 * slack after them, so that a sanitizer sees any read past the end.
 */
static char *random_records(const struct block_layout *layout, size_t count, uint64_t *seed)
{
    size_t words = layout->record_size / sizeof(uint32_t);
    uint32_t *records = allocate(count, layout->record_size);

    for (size_t word = 0; word < words; word++) {
        uint64_t range = (uint64_t)1 << test_random(seed, 33);
        bool rises = test_random(seed, 2) == 1;
        uint32_t value = UINT32_MAX - 1000;

        for (size_t i = 0; i < count; i++) {
            value = (rises ? value : 0) + (uint32_t)test_random(seed, range);
            records[i * words + word] = value;
        }
    }
    return (char *)records;
}

static void assert_unpacks_to(const struct block_layout *layout, struct spool *spool,
                              struct packed_records unread, const char *records, size_t most)
{
    char *unpacked = allocate(most * layout->record_size + BLOCK_SLACK, 1);
    struct vector buffer = VECTOR_OF(char);

    while (unread.count > 0) {
        size_t count = blocks_unpack(layout, spool, &unread, most, unpacked, &buffer);
        assert_in_range(count, 1, most);
        assert_memory_equal(unpacked, records, count * layout->record_size);
        records += count * layout->record_size;
    }
    assert_int_equal(unread.size, 0);
    vector_free(&buffer);
    free(unpacked);
}

static void records_come_back_from_memory_and_from_scratch(void **state)
{
    (void)state;
    for (uint64_t first_seed = 1; first_seed <= SEEDS; first_seed++) {
        uint64_t seed = first_seed;
        struct block_layout layout = random_layout(&seed);
        size_t count = 1 + test_random(&seed, MOST_RECORDS);
        char *records = random_records(&layout, count, &seed);
        struct spool *spool = spool_create(test_random(&seed, 20 * KIB), test_directory());
        struct vector bytes = VECTOR_OF(char);

        blocks_pack(&layout, records, count, &bytes);
        spool_append(spool, bytes.items, bytes.count);
        spool_append(spool, bytes.items, bytes.count);
        for (size_t copy = 0; copy < 2; copy++) {
            struct packed_records packed = {copy * bytes.count, bytes.count, count};
            assert_unpacks_to(&layout, spool, packed, records,
                              layout.block_count + test_random(&seed, MOST_RECORDS));
        }
        vector_free(&bytes);
        spool_destroy(spool);
        free(records);
    }
}

static void compare_kernels(const struct block_layout *layout, const char *records, size_t count)
{
    const struct block_kernels *kernels[] = {&portable_block_kernels,
                                             block_kernels_for_this_processor()};
    size_t size = count * layout->record_size;
    char *bytes = allocate(size + BLOCK_SLACK, 1);
    uint32_t used_bits[2][BLOCK_WORDS];
    uint8_t widths[BLOCK_WORDS] = {0};

    kernels[0]->measure(layout, records, count, used_bits[0]);
    kernels[1]->measure(layout, records, count, used_bits[1]);
    assert_memory_equal(used_bits[0], used_bits[1], sizeof used_bits[0]);
    for (size_t word = 0; word < BLOCK_WORDS; word++) {
        while (used_bits[0][word] > bits_of_width(widths[word])) {
            widths[word]++;
        }
    }

    for (size_t packer = 0; packer < 2; packer++) {
        char *unpacked = allocate(size + BLOCK_SLACK, 1);
        memcpy(unpacked, records, layout->record_size);
        kernels[packer]->narrow(layout, widths, records, count, bytes);
        kernels[1 - packer]->widen(layout, widths, bytes, count, unpacked);
        assert_memory_equal(unpacked, records, size);
        free(unpacked);
    }
    free(bytes);
}

static void each_processor_reads_what_the_other_packs(void **state)
{
    (void)state;
    for (uint64_t first_seed = 1; first_seed <= SEEDS; first_seed++) {
        uint64_t seed = first_seed;
        struct block_layout layout = random_layout(&seed);
        char *records = random_records(&layout, layout.block_count, &seed);

        compare_kernels(&layout, records, layout.block_count);
        free(records);
    }
}

static void a_rising_time_takes_only_the_bytes_of_its_steps(void **state)
{
    const struct block_layout layout = {sizeof(uint64_t), 100, 3, false};
    struct vector bytes = VECTOR_OF(char);
    uint64_t times[100];

    (void)state;
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        times[i] = ((uint64_t)5 << 32) + 300 * i;
    }
    blocks_pack(&layout, times, COUNT_OF(times), &bytes);
    assert_int_equal(bytes.count, sizeof times[0] + 2 + 99 * 2);
    vector_free(&bytes);
}

static void states_that_touch_keep_only_their_lengths_and_what_differs(void **state)
{
    const struct block_layout layout = segment_layout(LANE_STATES);
    struct vector bytes = VECTOR_OF(char);
    struct state states[100];

    (void)state;
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        uint64_t begin = ((uint64_t)5 << 32) + 300 * i;
        states[i] = (struct state){begin, begin + 300, 0x12345600 + i % 2};
    }
    blocks_pack(&layout, states, COUNT_OF(states), &bytes);
    assert_int_equal(bytes.count, sizeof states[0] + 5 + 99 * (2 + 1));
    vector_free(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_come_back_from_memory_and_from_scratch),
        cmocka_unit_test(each_processor_reads_what_the_other_packs),
        cmocka_unit_test(a_rising_time_takes_only_the_bytes_of_its_steps),
        cmocka_unit_test(states_that_touch_keep_only_their_lengths_and_what_differs),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
