/* Small arithmetic on sizes and times. */
#ifndef SHARDPROF_BASE_INTEGERS_H
#define SHARDPROF_BASE_INTEGERS_H

#include <stddef.h>
#include <stdint.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define TIB ((size_t)1 << 40)

__extension__ typedef unsigned __int128 uint128;

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* `value` held within the bounds. If they cross, `least` wins. */
static inline uint64_t clamp(uint64_t value, uint64_t least, uint64_t most)
{
    return larger(least, smaller(value, most));
}

/* A sum and a product that stay at UINT64_MAX once they overflow. */
static inline uint64_t saturating_add(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t saturating_multiply(uint64_t a, uint64_t b)
{
    uint64_t product = 0;

    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

/* value x part / whole, to the nearest integer, and at most the value. */
static inline uint64_t rounded_share(uint64_t value, uint64_t part, uint64_t whole)
{
    return part >= whole ? value : (uint64_t)(((uint128)value * part + whole / 2) / whole);
}

static inline uint64_t divide_up(uint64_t dividend, uint64_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

/* Where part `index` begins when `total` is cut into `parts` near-equal parts. */
static inline uint64_t share_start(uint64_t total, uint64_t index, uint64_t parts)
{
    return (uint64_t)((uint128)total * index / parts);
}

/* -1, 0 or 1, as qsort wants it. */
#define THREE_WAY(a, b) (((a) > (b)) - ((a) < (b)))

#endif
