/* The vector scanner for AVX2. It converts four fields at a time. */
#include "trace/formats/paraver/vector_scanners.h"

#ifdef SHARDPROF_HAVE_AVX2

#include <immintrin.h>

#include "base/integers.h"
#include "base/units.h"

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

enum {
    HALF_PAIRS = 8 /* of bytes, in half a vector */
};

/* Field i lies between starts[i] and the separator before starts[i + 1]. */
struct field_index {
    uint16_t starts[SCAN_SIZE / 2 + SCAN_SLACK];
    bool has_long_field;
};

/* All ones in each byte of that class. */
struct classified_vector {
    __m256i digits;
    __m256i line_ends;
    __m256i separators;
};

/* For each set of pairs, the shuffle that moves them to the front. */
static _Alignas(__m128i) uint16_t gathering_shuffles[1 << HALF_PAIRS][HALF_PAIRS];

__attribute__((constructor)) static void plan_shuffles(void)
{
    for (size_t set = 0; set < COUNT_OF(gathering_shuffles); set++) {
        uint16_t *next = gathering_shuffles[set];

        for (size_t pair = 0; pair < HALF_PAIRS; pair++) {
            if (set >> pair & 1) {
                *next++ = (uint16_t)(0x0100 + 0x0202 * pair);
            }
        }
    }
}

AVX2 static inline uint64_t mask_of(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

AVX2 static inline struct classified_vector classify(const char *text)
{
    __m256i bytes = _mm256_loadu_si256((const __m256i *)text);
    __m256i from_lowest = _mm256_add_epi8(bytes, _mm256_set1_epi8(0x80 - '0'));
    __m256i line_ends = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'));

    return (struct classified_vector){
        .digits = _mm256_cmpgt_epi8(_mm256_set1_epi8(INT8_MIN + 10), from_lowest),
        .line_ends = line_ends,
        .separators = _mm256_or_si256(line_ends, _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(':'))),
    };
}

/* Writes eight, and returns the place after those of the set. */
AVX2 static inline uint16_t *gather_starts(__m128i of_pairs, uint8_t set, uint16_t *starts)
{
    __m128i shuffle = _mm_load_si128((const __m128i *)gathering_shuffles[set]);

    _mm_storeu_si128((__m128i *)starts, _mm_shuffle_epi8(of_pairs, shuffle));
    return starts + _mm_popcnt_u32(set);
}

/* Up to the first empty field, a pair of bytes holds one separator at most. Each pair works out
 * where the next field would start, and those that have a separator are kept. `ends` is the offset
 * after each pair.
 */
AVX2 static inline void note_starts(__m256i low, __m256i high, __m256i ends, uint16_t *starts)
{
    __m256i in_first_byte = _mm256_set1_epi16(1);
    __m256i of_low = _mm256_sub_epi16(ends, _mm256_and_si256(low, in_first_byte));
    __m256i of_high = _mm256_sub_epi16(_mm256_add_epi16(ends, _mm256_set1_epi16(sizeof low)),
                                       _mm256_and_si256(high, in_first_byte));
    __m256i lack_one = _mm256_cmpeq_epi8(_mm256_packs_epi16(low, high), _mm256_setzero_si256());
    uint32_t sets = ~(uint32_t)_mm256_movemask_epi8(lack_one);

    /* Packing has interleaved the halves. */
    starts = gather_starts(_mm256_castsi256_si128(of_low), (uint8_t)sets, starts);
    starts = gather_starts(_mm256_extracti128_si256(of_low, 1), (uint8_t)(sets >> 16), starts);
    starts = gather_starts(_mm256_castsi256_si128(of_high), (uint8_t)(sets >> 8), starts);
    gather_starts(_mm256_extracti128_si256(of_high, 1), (uint8_t)(sets >> 24), starts);
}

AVX2 static void index_fields(const char *text, size_t size, struct field_index *index,
                              struct scanned_lines *lines)
{
    __m256i ends = _mm256_setr_epi16(2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32);
    size_t field_count = 0;
    size_t line_count = 0;
    uint64_t follows_separator = 1;

    index->starts[0] = 0;
    for (size_t offset = 0; offset < size; offset += TEXT_BLOCK_SIZE) {
        struct classified_vector low = classify(text + offset);
        struct classified_vector high = classify(text + offset + sizeof(__m256i));
        struct byte_classes block = {mask_of(low.digits, high.digits),
                                     mask_of(low.separators, high.separators)};
        uint64_t line_ends = mask_of(low.line_ends, high.line_ends);
        uint64_t stops = stops_in_block(block, follows_separator, size - offset);

        note_starts(low.separators, high.separators, ends, index->starts + field_count + 1);
        note_line_ends(line_ends, block.separators, field_count, lines->line_ends + line_count);
        if (UNLIKELY(stops != 0)) {
            line_count += (size_t)_mm_popcnt_u64(line_ends & ~stops & (stops - 1));
            break;
        }
        field_count += (size_t)_mm_popcnt_u64(block.separators);
        line_count += (size_t)_mm_popcnt_u64(line_ends);
        follows_separator = block.separators >> 63;
        ends = _mm256_add_epi16(ends, _mm256_set1_epi16(TEXT_BLOCK_SIZE));
    }
    lines->line_count = line_count;
}

/* The digits of two fields, each at the end of one half, after zeros. */
AVX2 static inline __m256i load_digits(const char *text, const uint16_t *starts, size_t low,
                                       size_t high, __m256i widths)
{
    const char *ending_before = text - 1 - VECTOR_DIGITS;
    __m256i bytes = _mm256_loadu2_m128i((const __m128i *)(ending_before + starts[high + 1]),
                                        (const __m128i *)(ending_before + starts[low + 1]));
    __m256i to_separator = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1));

    return _mm256_and_si256(_mm256_sub_epi8(bytes, _mm256_set1_epi8('0')),
                            _mm256_cmpgt_epi8(widths, to_separator));
}

/* Four fields: digits to pairs, to fours, to eights, to sixteens. */
AVX2 static inline __m256i join_digits(__m256i first_and_third, __m256i second_and_fourth)
{
    __m256i tens = _mm256_set1_epi16(0x0100 | 10);
    __m256i hundreds = _mm256_set1_epi32(0x00010000 | 100);
    __m256i fours = _mm256_packus_epi32(
        _mm256_madd_epi16(_mm256_maddubs_epi16(first_and_third, tens), hundreds),
        _mm256_madd_epi16(_mm256_maddubs_epi16(second_and_fourth, tens), hundreds));
    __m256i eights = _mm256_madd_epi16(fours, _mm256_set1_epi32(0x00010000 | 10000));

    return _mm256_add_epi64(_mm256_mul_epu32(eights, _mm256_set1_epi64x(100000000)),
                            _mm256_srli_epi64(eights, 32));
}

/* A field's width counts its separator. Fields that are too long get their last 16 digits. */
AVX2 static void convert_fields(const char *text, struct field_index *index, size_t field_count,
                                uint64_t *fields)
{
    __m256i first_and_third = _mm256_setr_m128i(_mm_set1_epi8(0), _mm_set1_epi8(4));
    __m256i second_and_fourth = _mm256_setr_m128i(_mm_set1_epi8(2), _mm_set1_epi8(6));
    __m256i widest = _mm256_setzero_si256();

    for (size_t i = 1; i < 4; i++) {
        index->starts[field_count + i] = index->starts[field_count];
    }
    for (size_t i = 0; i < field_count; i += 4) {
        const uint16_t *starts = index->starts + i;
        __m256i widths = _mm256_sub_epi16(_mm256_broadcastq_epi64(_mm_loadu_si64(starts + 1)),
                                          _mm256_broadcastq_epi64(_mm_loadu_si64(starts)));
        __m256i odd = load_digits(text, starts, 0, 2, _mm256_shuffle_epi8(widths, first_and_third));
        __m256i even =
            load_digits(text, starts, 1, 3, _mm256_shuffle_epi8(widths, second_and_fourth));

        _mm256_storeu_si256((__m256i *)(fields + i), join_digits(odd, even));
        widest = _mm256_max_epi16(widest, widths);
    }
    index->has_long_field =
        _mm256_movemask_epi8(_mm256_cmpgt_epi16(widest, _mm256_set1_epi16(VECTOR_DIGITS + 1))) != 0;
}

/* Garbage counters have 17 to 20 digits. The scan stops before a line with a larger number. */
static void convert_long_fields(const char *text, const struct field_index *index,
                                size_t field_count, struct scanned_lines *lines)
{
    for (size_t i = 0; i < field_count; i++) {
        const char *digits = text + index->starts[i];
        if (index->starts[i + 1] - index->starts[i] > VECTOR_DIGITS + 1 &&
            !scan_unsigned(&digits, &lines->fields[i])) {
            while (lines->line_count > 0 && lines->line_ends[lines->line_count - 1] > i) {
                lines->line_count--;
            }
            return;
        }
    }
}

AVX2 void scan_with_avx2(const char *text, size_t size, struct scanned_lines *lines)
{
    struct field_index index;

    index_fields(text, smaller(size, SCAN_SIZE), &index, lines);
    convert_fields(text, &index, scanned_field_count(lines), lines->fields);
    if (index.has_long_field) {
        convert_long_fields(text, &index, scanned_field_count(lines), lines);
    }
    lines->size = index.starts[scanned_field_count(lines)];
}

#endif
