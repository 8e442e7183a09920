/* Packs the hardware counters of an event line into a reading. Inline, for the recorder's loop. */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_READING_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_READING_H

#include "trace/formats/paraver/recorder.h"

static inline bool recorder_is_counter(struct recorder *recorder, uint64_t type)
{
    return type_cache_find(&recorder->types, type)->actions[0] == ACTION_COUNTER;
}

/* The slow path of reading_fill(). */
const uint64_t *reading_fill_any(struct recorder *recorder, const uint64_t *pairs,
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
 * Nearly every line has the same counters as the one before.
 */
static inline const uint64_t *reading_fill(struct recorder *recorder, const uint64_t *pairs,
                                           const uint64_t *end, struct counter_reading *reading)
{
    const struct counter_set *set = &recorder->recent_set;
    size_t count = set->slot_count;

    if (count > 0 && 2 * count <= (size_t)(end - pairs)) {
        const uint64_t *after = pairs + 2 * count;
        if (count == READING_SLOTS) {
            if (reading_fill_recent(set, READING_SLOTS, pairs, reading)) {
                return after;
            }
        } else if (after == end || !recorder_is_counter(recorder, *after)) {
            memset(reading->slots, 0, sizeof reading->slots);
            if (reading_fill_recent(set, count, pairs, reading)) {
                return after;
            }
        }
    }
    return reading_fill_any(recorder, pairs, end, reading);
}

#endif
