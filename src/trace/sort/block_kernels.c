#include "trace/sort/block_kernels.h"

#include <endian.h>

static inline uint32_t load_word(const char *bytes)
{
    uint32_t word = 0;

    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline void store_word(char *bytes, uint32_t word)
{
    memcpy(bytes, &word, sizeof word);
}

/* All ones if the word is stored as its rise. */
static uint32_t rising_mask(const struct block_layout *layout, size_t word)
{
    return 0 - (layout->rising >> word & 1);
}

static size_t narrow_size(const uint8_t widths[BLOCK_WORDS])
{
    size_t size = 0;

    for (size_t word = 0; word < BLOCK_WORDS; word++) {
        size += widths[word];
    }
    return size;
}

static inline uint32_t stored_word(const char *word, size_t record_size, uint32_t rising)
{
    return load_word(word) - (load_word(word - record_size) & rising);
}

static void measure(const struct block_layout *layout, const char *records, size_t count,
                    uint32_t used_bits[BLOCK_WORDS])
{
    size_t size = layout->record_size;

    memset(used_bits, 0, BLOCK_WORDS * sizeof *used_bits);
    for (size_t word = 0; word < size / sizeof(uint32_t); word++) {
        const char *first = records + word * sizeof(uint32_t);
        uint32_t rising = rising_mask(layout, word);
        uint32_t used = 0;

        for (size_t i = 1; i < count; i++) {
            used |= stored_word(first + i * size, size, rising);
        }
        used_bits[word] = used;
    }
}

/* Unlike the others it goes record by record, since each store spills into the place of the next
 * word. */
static void narrow(const struct block_layout *layout, const uint8_t widths[BLOCK_WORDS],
                   const char *records, size_t count, char *bytes)
{
    struct {
        size_t offset;
        size_t width;
        uint32_t rising;
    } kept[BLOCK_WORDS];
    size_t size = layout->record_size;
    size_t kept_count = 0;

    for (size_t word = 0; word < BLOCK_WORDS; word++) {
        kept[kept_count].offset = word * sizeof(uint32_t);
        kept[kept_count].width = widths[word];
        kept[kept_count].rising = rising_mask(layout, word);
        kept_count += widths[word] > 0;
    }
    for (size_t i = 1; i < count; i++) {
        for (size_t k = 0; k < kept_count; k++) {
            const char *word = records + i * size + kept[k].offset;
            store_word(bytes, htole32(stored_word(word, size, kept[k].rising)));
            bytes += kept[k].width;
        }
    }
}

static void widen(const struct block_layout *layout, const uint8_t widths[BLOCK_WORDS],
                  const char *bytes, size_t count, char *records)
{
    size_t size = layout->record_size;
    size_t stride = narrow_size(widths);

    for (size_t word = 0; word < size / sizeof(uint32_t); word++) {
        char *first = records + word * sizeof(uint32_t);
        uint32_t rising = rising_mask(layout, word);
        uint32_t kept = bits_of_width(widths[word]);
        uint32_t value = load_word(first);

        for (size_t i = 1; i < count; i++) {
            value = (value & rising) + (le32toh(load_word(bytes + (i - 1) * stride)) & kept);
            store_word(first + i * size, value);
        }
        bytes += widths[word];
    }
}

const struct block_kernels portable_block_kernels = {measure, narrow, widen};

#ifndef SHARDPROF_HAVE_AVX2
const struct block_kernels *block_kernels_for_this_processor(void)
{
    return &portable_block_kernels;
}
#endif
