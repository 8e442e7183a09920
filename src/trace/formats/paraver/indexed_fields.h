/* Reads single fields of a line of trace/formats/paraver/field_index.h, with AVX2. */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_INDEXED_FIELDS_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_INDEXED_FIELDS_H

#include <immintrin.h>

#include "trace/formats/paraver/field_index.h"
#include "trace/formats/paraver/vector_scanners.h"

struct indexed_line {
    const char *text; /* from which the starts count */
    const uint16_t *starts;
    size_t field_count;
};

/* Of `count` fields from this one on, and the colons between them. */
static inline size_t indexed_size(struct indexed_line line, size_t field, size_t count)
{
    return (size_t)line.starts[field + count] - line.starts[field] - 1;
}

/* The four bytes before the field's end. */
static inline uint32_t indexed_last_bytes(struct indexed_line line, size_t field)
{
    uint32_t bytes = 0;

    memcpy(&bytes, line.text + line.starts[field + 1] - 1 - sizeof bytes, sizeof bytes);
    return bytes;
}

AVX2 static inline __m128i indexed_last_vector(struct indexed_line line, size_t field)
{
    return _mm_loadu_si128((const __m128i *)(line.text + line.starts[field + 1] - 1) - 1);
}

/* Zeros, and then `count` fields of 15 bytes at most, each after its colon. */
AVX2 static inline __m128i indexed_spelling(struct indexed_line line, size_t field, size_t count)
{
    static const uint64_t masks[] = {0, 0, UINT64_MAX, UINT64_MAX};
    const char *mask = (const char *)masks + indexed_size(line, field, count) + 1;

    return _mm_and_si128(indexed_last_vector(line, field + count - 1),
                         _mm_loadu_si128((const __m128i *)mask));
}

/* Zero if the field has that spelling. The lesser of two bytes is 0 where they agree, and where the
 * spelling has none.
 */
AVX2 static inline __m128i indexed_differences(struct indexed_line line, size_t field,
                                               __m128i spelling)
{
    return _mm_min_epu8(_mm_xor_si128(indexed_last_vector(line, field), spelling), spelling);
}

/* Of 16 digits at most: digits to pairs, to fours, to eights. */
AVX2 static inline uint64_t indexed_number(struct indexed_line line, size_t field)
{
    static const uint64_t masks[] = {0, 0, 0x0f0f0f0f0f0f0f0fU, 0x0f0f0f0f0f0f0f0fU};
    const char *mask = (const char *)masks + indexed_size(line, field, 1);
    __m128i digits =
        _mm_and_si128(indexed_last_vector(line, field), _mm_loadu_si128((const __m128i *)mask));
    __m128i fours = _mm_madd_epi16(_mm_maddubs_epi16(digits, _mm_set1_epi16(0x0100 | 10)),
                                   _mm_set1_epi32(0x00010000 | 100));
    uint64_t eights = (uint64_t)_mm_cvtsi128_si64(
        _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(0x00010000 | 10000)));

    return (uint64_t)(uint32_t)eights * 100000000 + (eights >> 32);
}

#endif
