/* A record fills one vector or two. One shuffle drops or restores the unused bytes of each. */
#include "trace/sort/block_kernels.h"

#ifdef SHARDPROF_HAVE_AVX2

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

enum {
    VECTOR_SIZE = 32,
    VECTOR_WORDS = 8,
    HALF_WORDS = 4, /* a shuffle stays within one half of a vector */
};

/* One vector's part of every record. */
struct part {
    __m256i present; /* all ones for words of the record */
    __m256i bases;   /* the shuffle that gives, of the record before, what each word rises from */
    __m256i first;   /* the block's first record, without the words that rise */
    __m256i shuffle;
    size_t offsets[2]; /* of its halves, in a narrowed record */
};

struct plan {
    struct part parts[2];
    size_t narrow_size;
};

AVX2 static inline __m256i words_of_bits(uint32_t bits)
{
    __m256i own_bit = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);

    return _mm256_cmpeq_epi32(_mm256_and_si256(_mm256_set1_epi32((int)bits), own_bit), own_bit);
}

AVX2 static inline __m256i load_part(const struct part *part, const char *record, size_t index)
{
    return _mm256_maskload_epi32((const int *)(record + index * VECTOR_SIZE), part->present);
}

/* The shuffle's four bytes that fetch a word. */
static inline int sources_of(size_t word)
{
    return 0x03020100 + 0x04040404 * (int)word;
}

AVX2 static inline struct part part_of(const struct block_layout *layout, const char *records,
                                       size_t index)
{
    size_t first_word = index * VECTOR_WORDS;
    uint32_t present = (1U << layout->record_size / sizeof(uint32_t)) - 1;
    __m256i fixed = words_of_bits(~layout->rising >> first_word);
    __m256i bases = _mm256_setr_epi32(
        sources_of(block_base_word(layout, first_word) % HALF_WORDS),
        sources_of(block_base_word(layout, first_word + 1) % HALF_WORDS), sources_of(2),
        sources_of(3), sources_of(0), sources_of(1), sources_of(2), sources_of(3));
    struct part part = {.present = words_of_bits(present >> first_word),
                        .bases = _mm256_or_si256(bases, fixed)};

    part.first = _mm256_and_si256(load_part(&part, records, index), fixed);
    return part;
}

/* Writes the shuffle for four words, and returns their narrowed size. */
static inline size_t plan_half(const uint8_t *widths, bool widens, char *shuffle)
{
    size_t size = 0;

    for (size_t word = 0; word < HALF_WORDS; word++) {
        size_t wide_offset = word * sizeof(uint32_t);
        uint32_t sources = 0x03020100 + 0x01010101 * (uint32_t)(widens ? size : wide_offset);

        sources |= ~bits_of_width(widths[word]); /* a set top bit gives 0 */
        memcpy(shuffle + (widens ? wide_offset : size), &sources, sizeof sources);
        size += widths[word];
    }
    return size;
}

AVX2 ALWAYS_INLINE struct plan plan_block(const struct block_layout *layout, const uint8_t *widths,
                                          const char *records, size_t part_count, bool widens)
{
    struct plan plan = {0};

    for (size_t index = 0; index < part_count; index++) {
        struct part *part = &plan.parts[index];
        char shuffle[VECTOR_SIZE] = {0};

        *part = part_of(layout, records, index);
        for (size_t half = 0; half < 2; half++) {
            part->offsets[half] = plan.narrow_size;
            plan.narrow_size += plan_half(widths, widens, shuffle + half * VECTOR_SIZE / 2);
            widths += HALF_WORDS;
        }
        part->shuffle = _mm256_loadu_si256((const __m256i *)shuffle);
    }
    return plan;
}

/* What is stored of the words, which then become the previous ones. */
AVX2 static inline __m256i stored_words(const struct part *part, __m256i words, __m256i *previous)
{
    __m256i stored = _mm256_sub_epi32(words, _mm256_shuffle_epi8(*previous, part->bases));

    *previous = words;
    return _mm256_xor_si256(stored, part->first);
}

AVX2 static void measure(const struct block_layout *layout, const char *records, size_t count,
                         uint32_t used_bits[BLOCK_WORDS])
{
    size_t size = layout->record_size;

    memset(used_bits, 0, BLOCK_WORDS * sizeof *used_bits);
    for (size_t index = 0; index * VECTOR_SIZE < size; index++) {
        struct part part = part_of(layout, records, index);
        __m256i previous = load_part(&part, records, index);
        __m256i used = _mm256_setzero_si256();

#pragma GCC unroll 4
        for (size_t i = 1; i < count; i++) {
            __m256i words = load_part(&part, records + i * size, index);
            used = _mm256_or_si256(used, stored_words(&part, words, &previous));
        }
        _mm256_storeu_si256((__m256i *)used_bits + index, used);
    }
}

AVX2 ALWAYS_INLINE void narrow_parts(const struct block_layout *layout, const uint8_t *widths,
                                     const char *records, size_t count, char *bytes,
                                     size_t part_count)
{
    const struct plan plan = plan_block(layout, widths, records, part_count, false);
    size_t size = layout->record_size;
    __m256i previous[2];

    for (size_t index = 0; index < part_count; index++) {
        previous[index] = load_part(&plan.parts[index], records, index);
    }
#pragma GCC unroll 2
    for (size_t i = 1; i < count; i++, bytes += plan.narrow_size) {
        for (size_t index = 0; index < part_count; index++) {
            const struct part *part = &plan.parts[index];
            __m256i words = load_part(part, records + i * size, index);
            __m256i narrowed =
                _mm256_shuffle_epi8(stored_words(part, words, &previous[index]), part->shuffle);

            _mm_storeu_si128((__m128i *)(bytes + part->offsets[0]),
                             _mm256_castsi256_si128(narrowed));
            _mm_storeu_si128((__m128i *)(bytes + part->offsets[1]),
                             _mm256_extracti128_si256(narrowed, 1));
        }
    }
}

AVX2 ALWAYS_INLINE void widen_parts(const struct block_layout *layout, const uint8_t *widths,
                                    const char *bytes, size_t count, char *records,
                                    size_t part_count)
{
    const struct plan plan = plan_block(layout, widths, records, part_count, true);
    size_t size = layout->record_size;
    __m256i words[2];

    for (size_t index = 0; index < part_count; index++) {
        words[index] = load_part(&plan.parts[index], records, index);
    }
#pragma GCC unroll 2
    for (size_t i = 1; i < count; i++, bytes += plan.narrow_size) {
        for (size_t index = 0; index < part_count; index++) {
            const struct part *part = &plan.parts[index];
            __m256i narrowed = _mm256_loadu2_m128i((const __m128i *)(bytes + part->offsets[1]),
                                                   (const __m128i *)(bytes + part->offsets[0]));
            __m256i stored = _mm256_shuffle_epi8(narrowed, part->shuffle);

            words[index] = _mm256_add_epi32(_mm256_shuffle_epi8(words[index], part->bases),
                                            _mm256_xor_si256(stored, part->first));
            _mm256_storeu_si256((__m256i *)(records + i * size) + index, words[index]);
        }
    }
}

AVX2 static void narrow(const struct block_layout *layout, const uint8_t widths[BLOCK_WORDS],
                        const char *records, size_t count, char *bytes)
{
    if (layout->record_size <= VECTOR_SIZE) {
        narrow_parts(layout, widths, records, count, bytes, 1);
    } else {
        narrow_parts(layout, widths, records, count, bytes, 2);
    }
}

AVX2 static void widen(const struct block_layout *layout, const uint8_t widths[BLOCK_WORDS],
                       const char *bytes, size_t count, char *records)
{
    if (layout->record_size <= VECTOR_SIZE) {
        widen_parts(layout, widths, bytes, count, records, 1);
    } else {
        widen_parts(layout, widths, bytes, count, records, 2);
    }
}

const struct block_kernels *block_kernels_for_this_processor(void)
{
    static const struct block_kernels kernels = {measure, narrow, widen};

    return __builtin_cpu_supports("avx2") ? &kernels : &portable_block_kernels;
}

#endif
