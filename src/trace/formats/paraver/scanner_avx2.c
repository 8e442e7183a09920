/* The vector scanner for AVX2. It converts four fields at a time. */
#include "trace/formats/paraver/vector_scanners.h"

#ifdef SHARDPROF_HAVE_AVX2

#include <immintrin.h>

#include "base/integers.h"
#include "base/units.h"

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

/* Field i lies between starts[i] and the separator before starts[i + 1]. */
struct field_index {
    uint32_t starts[SCAN_SIZE / 2 + SCAN_SLACK];
    bool has_long_field;
};

AVX2 static inline uint64_t mask_of(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

AVX2 static inline __m256i are_digits(__m256i bytes)
{
    __m256i from_lowest = _mm256_add_epi8(bytes, _mm256_set1_epi8(0x80 - '0'));

    return _mm256_cmpgt_epi8(_mm256_set1_epi8(INT8_MIN + 10), from_lowest);
}

AVX2 static inline struct byte_classes classify(const char *block, uint64_t *line_ends)
{
    __m256i low = _mm256_loadu_si256((const __m256i *)block);
    __m256i high = _mm256_loadu_si256((const __m256i *)block + 1);
    __m256i colon = _mm256_set1_epi8(':');
    __m256i line_end = _mm256_set1_epi8('\n');

    *line_ends = mask_of(_mm256_cmpeq_epi8(low, line_end), _mm256_cmpeq_epi8(high, line_end));
    return (struct byte_classes){
        .digits = mask_of(are_digits(low), are_digits(high)),
        .separators =
            *line_ends | mask_of(_mm256_cmpeq_epi8(low, colon), _mm256_cmpeq_epi8(high, colon)),
    };
}

/* Writes more than it needs: a count that varies from block to block would be mispredicted. */
AVX2 static inline void note_starts(uint64_t separators, uint32_t after_block_start,
                                    uint32_t *starts)
{
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++) {
        starts[i] = after_block_start + (uint32_t)_tzcnt_u64(separators);
        separators = _blsr_u64(separators);
    }
    for (int i = 16; UNLIKELY(separators != 0); i++) {
        starts[i] = after_block_start + (uint32_t)_tzcnt_u64(separators);
        separators = _blsr_u64(separators);
    }
}

AVX2 static void index_fields(const char *text, size_t size, struct field_index *index,
                              struct scanned_lines *lines)
{
    size_t field_count = 0;
    size_t line_count = 0;
    uint64_t follows_separator = 1;

    index->starts[0] = 0;
    for (size_t offset = 0; offset < size; offset += TEXT_BLOCK_SIZE) {
        uint64_t line_ends = 0;
        struct byte_classes block = classify(text + offset, &line_ends);
        uint64_t stops = stops_in_block(block, follows_separator, size - offset);
        uint64_t separators = block.separators & ~stops & (stops - 1);

        line_ends &= separators;
        note_starts(separators, (uint32_t)offset + 1, index->starts + field_count + 1);
        note_line_ends(line_ends, separators, field_count, lines->line_ends + line_count);
        field_count += (size_t)_mm_popcnt_u64(separators);
        line_count += (size_t)_mm_popcnt_u64(line_ends);
        follows_separator = separators >> 63;
        if (UNLIKELY(stops != 0)) {
            break;
        }
    }
    lines->line_count = line_count;
}

/* The digits of two fields, each at the end of one half, after zeros. */
AVX2 static inline __m256i load_digits(const char *text, const uint32_t *starts, size_t low,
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
    __m256i first_and_third = _mm256_setr_m128i(_mm_set1_epi8(0), _mm_set1_epi8(8));
    __m256i second_and_fourth = _mm256_setr_m128i(_mm_set1_epi8(4), _mm_set1_epi8(12));
    __m256i widest = _mm256_setzero_si256();

    for (size_t i = 1; i < 4; i++) {
        index->starts[field_count + i] = index->starts[field_count];
    }
    for (size_t i = 0; i < field_count; i += 4) {
        const uint32_t *starts = index->starts + i;
        __m256i widths = _mm256_sub_epi32(
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(starts + 1))),
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)starts)));
        __m256i odd = load_digits(text, starts, 0, 2, _mm256_shuffle_epi8(widths, first_and_third));
        __m256i even =
            load_digits(text, starts, 1, 3, _mm256_shuffle_epi8(widths, second_and_fourth));

        _mm256_storeu_si256((__m256i *)(fields + i), join_digits(odd, even));
        widest = _mm256_max_epi32(widest, widths);
    }
    index->has_long_field =
        _mm256_movemask_epi8(_mm256_cmpgt_epi32(widest, _mm256_set1_epi32(VECTOR_DIGITS + 1))) != 0;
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
