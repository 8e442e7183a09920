/* The vector scanner for AVX2. It converts four fields at a time. */
#include "trace/formats/paraver/vector_scanners.h"

#ifdef SHARDPROF_HAVE_AVX2

#include <immintrin.h>

#include "base/units.h"
#include "trace/formats/paraver/field_index.h"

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
AVX2 static void convert_fields(const char *text, const struct field_index *index,
                                size_t field_count, uint64_t *fields)
{
    __m256i first_and_third = _mm256_setr_m128i(_mm_set1_epi8(0), _mm_set1_epi8(4));
    __m256i second_and_fourth = _mm256_setr_m128i(_mm_set1_epi8(2), _mm_set1_epi8(6));

    for (size_t i = 0; i < field_count; i += 4) {
        const uint16_t *starts = index->starts + i;
        __m256i widths = _mm256_sub_epi16(_mm256_broadcastq_epi64(_mm_loadu_si64(starts + 1)),
                                          _mm256_broadcastq_epi64(_mm_loadu_si64(starts)));
        __m256i odd = load_digits(text, starts, 0, 2, _mm256_shuffle_epi8(widths, first_and_third));
        __m256i even =
            load_digits(text, starts, 1, 3, _mm256_shuffle_epi8(widths, second_and_fourth));

        _mm256_storeu_si256((__m256i *)(fields + i), join_digits(odd, even));
    }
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

    field_index_build(&index, text, size, lines);

    size_t field_count = scanned_field_count(lines);
    convert_fields(text, &index, field_count, lines->fields);
    if (field_index_has_longer(&index, field_count, VECTOR_DIGITS)) {
        convert_long_fields(text, &index, field_count, lines);
    }
    lines->size = index.starts[scanned_field_count(lines)];
}

#endif
