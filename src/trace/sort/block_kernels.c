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

/* What is taken off one word of each record. */
struct word_rule {
    size_t offset;
    size_t base_offset; /* in the record before */
    uint32_t rising;    /* all ones or none */
    uint32_t first;     /* 0 if it rises */
};

static struct word_rule rule_of(const struct block_layout *layout, const char *records, size_t word)
{
    size_t offset = word * sizeof(uint32_t);
    uint32_t rising = 0 - (layout->rising >> word & 1);

    return (struct word_rule){offset, block_base_word(layout, word) * sizeof(uint32_t), rising,
                              load_word(records + offset) & ~rising};
}

static size_t narrow_size(const uint8_t widths[BLOCK_WORDS])
{
    size_t size = 0;

    for (size_t word = 0; word < BLOCK_WORDS; word++) {
        size += widths[word];
    }
    return size;
}

static inline uint32_t base_of(struct word_rule rule, const char *record, size_t record_size)
{
    return load_word(record - record_size + rule.base_offset) & rule.rising;
}

static inline uint32_t stored_word(struct word_rule rule, const char *record, size_t record_size)
{
    return (load_word(record + rule.offset) - base_of(rule, record, record_size)) ^ rule.first;
}

static void measure(const struct block_layout *layout, const char *records, size_t count,
                    uint32_t used_bits[BLOCK_WORDS])
{
    size_t size = layout->record_size;

    memset(used_bits, 0, BLOCK_WORDS * sizeof *used_bits);
    for (size_t word = 0; word < size / sizeof(uint32_t); word++) {
        struct word_rule rule = rule_of(layout, records, word);
        uint32_t used = 0;

        for (size_t i = 1; i < count; i++) {
            used |= stored_word(rule, records + i * size, size);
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
        struct word_rule rule;
        size_t width;
    } kept[BLOCK_WORDS];
    size_t size = layout->record_size;
    size_t kept_count = 0;

    for (size_t word = 0; word < size / sizeof(uint32_t); word++) {
        kept[kept_count].rule = rule_of(layout, records, word);
        kept[kept_count].width = widths[word];
        kept_count += widths[word] > 0;
    }
    for (size_t i = 1; i < count; i++) {
        for (size_t k = 0; k < kept_count; k++) {
            store_word(bytes, htole32(stored_word(kept[k].rule, records + i * size, size)));
            bytes += kept[k].width;
        }
    }
}

/* The last word comes first, since a start needs the end before it. */
static void widen(const struct block_layout *layout, const uint8_t widths[BLOCK_WORDS],
                  const char *bytes, size_t count, char *records)
{
    size_t size = layout->record_size;
    size_t stride = narrow_size(widths);
    size_t offset = stride;

    for (size_t word = size / sizeof(uint32_t); word-- > 0;) {
        struct word_rule rule = rule_of(layout, records, word);
        uint32_t kept = bits_of_width(widths[word]);

        offset -= widths[word];
        for (size_t i = 1; i < count; i++) {
            char *record = records + i * size;
            uint32_t stored = le32toh(load_word(bytes + (i - 1) * stride + offset)) & kept;

            store_word(record + rule.offset, base_of(rule, record, size) + (stored ^ rule.first));
        }
    }
}

const struct block_kernels portable_block_kernels = {measure, narrow, widen};

#ifndef SHARDPROF_HAVE_AVX2
const struct block_kernels *block_kernels_for_this_processor(void)
{
    return &portable_block_kernels;
}
#endif
