/* The shape of the records that trace/sort/blocks.h packs. */
#ifndef SHARDPROF_TRACE_SORT_BLOCK_LAYOUT_H
#define SHARDPROF_TRACE_SORT_BLOCK_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

enum {
    BLOCK_WORDS = 16, /* the most in a record */
    BLOCK_SLACK = 64, /* bytes that may be touched past packed blocks and past unpacked records */
};

/* The bits of `rising` for a 64-bit member. */
#define RISING(type, member) (3U << offsetof(type, member) / sizeof(uint32_t))

struct block_layout {
    size_t record_size; /* a whole number of words */
    size_t block_count; /* records in every block but the last */
    uint32_t rising;    /* a bit for each word; a wrong guess costs only space */
};

#endif
