/* The hash of the maps and string sets. It is never stored, and no result depends on it. */
#ifndef SHARDPROF_BASE_HASH_H
#define SHARDPROF_BASE_HASH_H

#include <string.h>

#include "base/integers.h"

static inline uint64_t hash_mix(uint64_t word)
{
    uint128 product = (uint128)word * 0x9e3779b97f4a7c15U;

    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The place of a number in a small cache. */
static inline uint32_t hash_to_bits(uint32_t number, unsigned bits)
{
    return (number * 0x9e3779b1U) >> (32 - bits);
}

static inline uint64_t hash_bytes(const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint64_t hash = 0x243f6a8885a308d3U + size;
    uint64_t word = 0;

    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = hash_mix(hash ^ word);
    }
    if (size == 0) {
        return hash;
    }
    for (word = 0; size > 0; size--) {
        word = word << 8 | bytes[size - 1];
    }
    return hash_mix(hash ^ word);
}

#endif
