/* The vector scanner for AVX-512 with byte permutes: Ice Lake, Zen 4 and later. */
#include "trace/formats/paraver/vector_scanners.h"

#ifdef SHARDPROF_HAVE_AVX2

#include <immintrin.h>

#include "base/integers.h"

#define AVX512 __attribute__((target("avx512f,avx512bw,avx512vbmi,avx512vbmi2,bmi,bmi2,popcnt")))

enum {
    FIELDS_AT_ONCE = 8
};

/* Field i lies between starts[i] and the separator before starts[i + 1]. These offsets wrap around
 * at 256: they serve only to give widths.
 */
struct field_index {
    uint8_t starts[SCAN_SIZE / 2 + SCAN_SLACK];
};

/* The bytes 1 to 64. */
AVX512 static inline __m512i counting_bytes(void)
{
    return _mm512_setr_epi64(0x0807060504030201, 0x100f0e0d0c0b0a09, 0x1817161514131211,
                             0x201f1e1d1c1b1a19, 0x2827262524232221, 0x302f2e2d2c2b2a29,
                             0x3837363534333231, 0x403f3e3d3c3b3a39);
}

AVX512 static void index_fields(const char *text, size_t size, struct field_index *index,
                                struct scanned_lines *lines)
{
    __m512i next_offsets = counting_bytes();
    size_t field_count = 0;
    size_t line_count = 0;
    uint64_t follows_separator = 1;

    index->starts[0] = 0;
    for (size_t offset = 0; offset < size; offset += TEXT_BLOCK_SIZE) {
        __m512i bytes = _mm512_loadu_si512(text + offset);
        __m512i values = _mm512_sub_epi8(bytes, _mm512_set1_epi8('0'));
        uint64_t line_ends = _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\n'));
        struct byte_classes block = {
            .digits = _mm512_cmplt_epu8_mask(values, _mm512_set1_epi8(10)),
            .separators = line_ends | _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(':')),
        };
        uint64_t stops = stops_in_block(block, follows_separator, size - offset);

        /* With no empty field, a block has at most 32 separators. */
        __m512i starts = _mm512_mask_compress_epi8(next_offsets, block.separators, next_offsets);
        _mm256_storeu_si256((__m256i *)(index->starts + field_count + 1),
                            _mm512_castsi512_si256(starts));
        note_line_ends(line_ends, block.separators, field_count, lines->line_ends + line_count);

        /* A block of nothing but digits could hide a width that wraps around. */
        if (UNLIKELY(stops != 0 || block.separators == 0)) {
            line_count += (size_t)_mm_popcnt_u64(line_ends & ~stops & (stops - 1));
            break;
        }
        field_count += (size_t)_mm_popcnt_u64(block.separators);
        line_count += (size_t)_mm_popcnt_u64(line_ends);
        follows_separator = block.separators >> 63;
        next_offsets = _mm512_add_epi8(next_offsets, _mm512_set1_epi8(TEXT_BLOCK_SIZE));
    }
    lines->line_count = line_count;
}

/* Eight fields, of which every quarter of a vector knows all. */
struct eight_fields {
    __m512i text[2]; /* from the first one's start */
    __m512i ends;    /* one past the separator, within that text */
    __m512i widths;  /* with the separator */
};

/* Every other field from `first` on, one to a quarter, as sums of four digits. */
AVX512 static inline __m512i four_fields(const struct eight_fields *fields, char first)
{
    __m512i field_of_quarter = _mm512_add_epi8(
        _mm512_setr_epi64(0, 0, 0x0202020202020202, 0x0202020202020202, 0x0404040404040404,
                          0x0404040404040404, 0x0606060606060606, 0x0606060606060606),
        _mm512_set1_epi8(first));
    __m512i to_end = _mm512_broadcast_i32x4(
        _mm_setr_epi8(17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2));
    __m512i places = _mm512_sub_epi8(_mm512_shuffle_epi8(fields->ends, field_of_quarter), to_end);
    __mmask64 in_field =
        _mm512_cmpge_epu8_mask(_mm512_shuffle_epi8(fields->widths, field_of_quarter), to_end);
    __m512i digits = _mm512_maskz_sub_epi8(
        in_field, _mm512_permutex2var_epi8(fields->text[0], places, fields->text[1]),
        _mm512_set1_epi8('0'));

    return _mm512_madd_epi16(_mm512_maddubs_epi16(digits, _mm512_set1_epi16(0x0100 | 10)),
                             _mm512_set1_epi32(0x00010000 | 100));
}

AVX512 static inline __m512i load_in_quarters(const uint8_t *eight)
{
    return _mm512_broadcastq_epi64(_mm_loadl_epi64((const __m128i *)eight));
}

/* Leaves each field as four sums of four digits. Returns the size of the text, or 0 unless every
 * field has under 16 digits, so that any eight lie within 128 bytes.
 */
AVX512 static size_t join_fours(const char *text, const struct field_index *index,
                                size_t field_count, uint64_t *values)
{
    __m512i widest = _mm512_setzero_si512();
    size_t size = 0;

    for (size_t i = 0; i < field_count; i += FIELDS_AT_ONCE) {
        const uint8_t *starts = index->starts + i;
        __m512i ends = load_in_quarters(starts + 1);
        struct eight_fields fields = {
            .text = {_mm512_loadu_si512(text + size),
                     _mm512_loadu_si512(text + size + TEXT_BLOCK_SIZE)},
            .ends = _mm512_sub_epi8(ends, _mm512_set1_epi8((char)size)),
            .widths = _mm512_sub_epi8(ends, load_in_quarters(starts)),
        };

        _mm512_storeu_si512(values + i,
                            _mm512_packus_epi32(four_fields(&fields, 0), four_fields(&fields, 1)));
        widest = _mm512_max_epu8(widest, fields.widths);
        size += (uint8_t)(starts[FIELDS_AT_ONCE] - starts[0]);
    }
    return _mm512_cmpgt_epu8_mask(widest, _mm512_set1_epi8(VECTOR_DIGITS)) == 0 ? size : 0;
}

/* A loop of its own, because one long chain of dependent instructions stalls the processor. */
AVX512 static void join_sixteens(size_t field_count, uint64_t *values)
{
    for (size_t i = 0; i < field_count; i += FIELDS_AT_ONCE) {
        __m512i eights = _mm512_madd_epi16(_mm512_loadu_si512(values + i),
                                           _mm512_set1_epi32(0x00010000 | 10000));

        _mm512_storeu_si512(values + i,
                            _mm512_add_epi64(_mm512_mul_epu32(eights, _mm512_set1_epi64(100000000)),
                                             _mm512_srli_epi64(eights, 32)));
    }
}

AVX512 void scan_with_avx512(const char *text, size_t size, struct scanned_lines *lines)
{
    struct field_index index;

    index_fields(text, smaller(size, SCAN_SIZE), &index, lines);

    size_t field_count = scanned_field_count(lines);
    memset(index.starts + field_count, index.starts[field_count], FIELDS_AT_ONCE);
    lines->size = join_fours(text, &index, field_count, lines->fields);
    if (lines->size > 0) {
        join_sixteens(field_count, lines->fields);
    } else if (field_count > 0) {
        scan_with_avx2(text, size, lines);
    }
}

#endif
