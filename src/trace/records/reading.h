/* Packs the hardware counters that were read at one time into a reading. Inline, for the recorder's
 * loop. */
#ifndef SHARDPROF_TRACE_RECORDS_READING_H
#define SHARDPROF_TRACE_RECORDS_READING_H

#include "trace/records/counter_sets.h"
#include "trace/records/type_cache.h"

struct reading_packer {
    struct counter_sets counter_sets;
    struct counter_set recent_set;
    struct type_cache types;
};

static inline bool reading_is_counter(struct reading_packer *packer, uint64_t type)
{
    return type_cache_find(&packer->types, type)->actions[0] == ACTION_COUNTER;
}

/* The slow path of reading_fill(). */
const uint64_t *reading_fill_any(struct reading_packer *packer, const uint64_t *pairs,
                                 const uint64_t *end, struct counter_reading *reading);

/* Copies `count` values, and tells whether they are the recent set's and fit their slots. */
static inline bool reading_fill_recent(const struct counter_set *set, size_t count,
                                       const uint64_t *restrict pairs,
                                       struct counter_reading *restrict reading)
{
    uint64_t mismatch = 0;
    uint64_t value_bits = 0;

    for (size_t slot = 0; slot < count; slot++) {
        mismatch |= pairs[2 * slot] ^ set->types.slots[slot];
        value_bits |= pairs[2 * slot + 1];
        reading->slots[slot] = (uint32_t)pairs[2 * slot + 1];
    }
    reading->set = set->number;
    return mismatch == 0 && value_bits <= UINT32_MAX;
}

/* Fills the reading from the counters at `pairs`, as many as fit, and returns the pair after them.
 * Nearly every reading has the same counters as the one before.
 */
static inline const uint64_t *reading_fill(struct reading_packer *packer, const uint64_t *pairs,
                                           const uint64_t *end, struct counter_reading *reading)
{
    const struct counter_set *set = &packer->recent_set;
    size_t count = set->slot_count;

    if (count > 0 && count <= (size_t)(end - pairs) / 2) {
        const uint64_t *after = pairs + 2 * count;
        if (count == READING_SLOTS) {
            if (reading_fill_recent(set, READING_SLOTS, pairs, reading)) {
                return after;
            }
        } else if (after == end || !reading_is_counter(packer, *after)) {
            memset(reading->slots, 0, sizeof reading->slots);
            if (reading_fill_recent(set, count, pairs, reading)) {
                return after;
            }
        }
    }
    return reading_fill_any(packer, pairs, end, reading);
}

#endif
