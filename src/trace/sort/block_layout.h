/* The shape of the records that trace/sort/blocks.h packs. */
#ifndef SHARDPROF_TRACE_SORT_BLOCK_LAYOUT_H
#define SHARDPROF_TRACE_SORT_BLOCK_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LOW_WORD = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__, /* of a 64-bit member */
    BLOCK_WORDS = 16,                                  /* the most in a record */
    BLOCK_SLACK = 64, /* bytes that may be touched past packed blocks and past unpacked records */
};

/* The bit of `rising` for a 64-bit member. Its other word seldom changes. */
#define RISING(type, member) (1U << (offsetof(type, member) / sizeof(uint32_t) + LOW_WORD))

struct block_layout {
    size_t record_size; /* a whole number of words */
    size_t block_count; /* records in every block but the last */
    uint32_t rising;    /* a bit for each word; a wrong guess costs only space */
    bool holds_spans;   /* a 64-bit start and end come first, and a start rises from the last end */
};

/* The word of the record before from which a rising word rises. */
static inline size_t block_base_word(const struct block_layout *layout, size_t word)
{
    return layout->holds_spans && word < 2 ? word + 2 : word;
}

#endif
