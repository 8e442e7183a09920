/* The inner loops of trace/sort/blocks.h, in portable C and for AVX2. Both make the same bytes, so
 * workers on different processors understand each other.
 *
 * Each loop covers the records after a block's first, of `count` in all.
 */
#ifndef SHARDPROF_TRACE_SORT_BLOCK_KERNELS_H
#define SHARDPROF_TRACE_SORT_BLOCK_KERNELS_H

#include <stdbool.h>
#include <string.h>

#include "base/compiler.h"
#include "trace/sort/block_layout.h"

struct block_kernels {
    /* Gives, for each word, the union of the bits that would be stored. */
    void (*measure)(const struct block_layout *layout, const char *records, size_t count,
                    uint32_t used_bits[BLOCK_WORDS]);

    /* Words past the record's end have a width of 0. Widening needs the first record in place. */
    void (*narrow)(const struct block_layout *layout, const uint8_t widths[BLOCK_WORDS],
                   const char *records, size_t count, char *bytes);
    void (*widen)(const struct block_layout *layout, const uint8_t widths[BLOCK_WORDS],
                  const char *bytes, size_t count, char *records);
};

extern const struct block_kernels portable_block_kernels;

/* The fastest that this processor can run. */
const struct block_kernels *block_kernels_for_this_processor(void) NEVER_NULL;

/* The bits of a word's lowest `width` bytes. */
static inline uint32_t bits_of_width(uint8_t width)
{
    return (uint32_t)(((uint64_t)1 << 8 * width) - 1);
}

#endif
