#include "trace/formats/paraver/field_index.h"

#ifdef SHARDPROF_HAVE_AVX2

#include <immintrin.h>

#include "base/integers.h"
#include "trace/formats/paraver/vector_scanners.h"

enum {
    HALF_PAIRS = 8 /* of bytes, in half a vector */
};

/* All ones in each byte of that class. */
struct classified_vector {
    __m256i separators; /* whatever is no digit */
    __m256i line_ends;
    __m256i strays; /* separators that are neither colons nor line ends */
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

/* The colon follows the digits in ASCII, and the mirror makes them the highest of all bytes. */
AVX2 static inline struct classified_vector classify(const char *text)
{
    __m256i bytes = _mm256_loadu_si256((const __m256i *)text);
    __m256i mirrored = _mm256_sub_epi8(_mm256_set1_epi8(INT8_MIN + '0' - 1), bytes);
    __m256i line_ends = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'));
    __m256i past_colon = _mm256_cmpgt_epi8(_mm256_set1_epi8(INT8_MAX + '0' - ':'), mirrored);

    return (struct classified_vector){
        .separators = _mm256_cmpgt_epi8(_mm256_set1_epi8(INT8_MAX + '0' - '9'), mirrored),
        .line_ends = line_ends,
        .strays = _mm256_andnot_si256(line_ends, past_colon),
    };
}

/* Writes eight, and returns the place after those of the set, which is its lowest byte. */
AVX2 static inline uint16_t *gather_starts(__m128i of_pairs, uint32_t set, uint16_t *starts)
{
    size_t offset = set * sizeof(__m128i) % sizeof gathering_shuffles;
    __m128i shuffle = _mm_load_si128((const __m128i *)((const char *)gathering_shuffles + offset));

    _mm_storeu_si128((__m128i *)starts, _mm_shuffle_epi8(of_pairs, shuffle));
    return starts + _mm_popcnt_u64(offset);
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
    starts = gather_starts(_mm256_castsi256_si128(of_low), sets, starts);
    starts = gather_starts(_mm256_extracti128_si256(of_low, 1), sets >> 16, starts);
    starts = gather_starts(_mm256_castsi256_si128(of_high), sets >> 8, starts);
    gather_starts(_mm256_extracti128_si256(of_high, 1), sets >> 24, starts);
}

AVX2 void field_index_build(struct field_index *index, const char *text, size_t size,
                            struct scanned_lines *lines)
{
    __m256i ends = _mm256_setr_epi16(2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32);
    const char *text_end = text + smaller(size, SCAN_SIZE);
    uint16_t *next_line = lines->line_ends;
    size_t field_count = 0;
    uint64_t follows_separator = 1;

    index->starts[0] = 0;
    for (;; text += TEXT_BLOCK_SIZE) {
        struct classified_vector low = classify(text);
        struct classified_vector high = classify(text + sizeof(__m256i));
        uint64_t separators = mask_of(low.separators, high.separators);
        uint64_t line_ends = mask_of(low.line_ends, high.line_ends);
        uint64_t empty_fields = separators & (2 * separators + follows_separator);

        note_starts(low.separators, high.separators, ends, index->starts + field_count + 1);
        note_line_ends(line_ends, separators, field_count, next_line);
        if (UNLIKELY(empty_fields != 0 || text + TEXT_BLOCK_SIZE >= text_end ||
                     _mm256_movemask_epi8(_mm256_or_si256(low.strays, high.strays)) != 0)) {
            struct byte_classes last = {~separators,
                                        separators & ~mask_of(low.strays, high.strays)};
            uint64_t stops = stops_in_block(last, follows_separator, (size_t)(text_end - text));

            next_line += _mm_popcnt_u64(line_ends & ~stops & (stops - 1));
            break;
        }
        field_count += (size_t)_mm_popcnt_u64(separators);
        next_line += _mm_popcnt_u64(line_ends);
        follows_separator = separators >> 63;
        ends = _mm256_add_epi16(ends, _mm256_set1_epi16(TEXT_BLOCK_SIZE));
    }
    lines->line_count = (size_t)(next_line - lines->line_ends);

    uint16_t *last = index->starts + scanned_field_count(lines);
    _mm256_storeu_si256((__m256i *)(last + 1), _mm256_set1_epi16((int16_t)*last));
}

AVX2 bool field_index_has_longer(const struct field_index *index, size_t field_count, size_t digits)
{
    const uint16_t *starts = index->starts;
    __m256i widest = _mm256_setzero_si256();

#pragma GCC unroll 4
    for (size_t i = 0; i < field_count; i += sizeof widest / sizeof *starts) {
        __m256i widths = _mm256_sub_epi16(_mm256_loadu_si256((const __m256i *)(starts + i + 1)),
                                          _mm256_loadu_si256((const __m256i *)(starts + i)));
        widest = _mm256_max_epi16(widest, widths);
    }

    __m256i too_wide = _mm256_cmpgt_epi16(widest, _mm256_set1_epi16((int16_t)(digits + 1)));
    return _mm256_movemask_epi8(too_wide) != 0;
}

#endif
