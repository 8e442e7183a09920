/* The stretches of a slice in which bursts and counter readings simply take turns.
 *
 * Tracers read the counters where a burst ends, so nearly all readings follow either one whole
 * burst or none. Such stretches are found once, and each analysis of counters then takes a stretch
 * in one step, without merging its bursts and readings.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_PLAIN_STRETCHES_H
#define SHARDPROF_TRACE_ANALYSES_PLAIN_STRETCHES_H

#include "trace/records/windows.h"
#include "trace/sort/cursor.h"

enum {
    MOST_COUNTS_A_NANOSECOND = 100,
    MOST_COUNTS_AT_ONCE = 1000000,
};

/* The readings that follow the slice's reading `anchor`. They have its set, rising times and no
 * garbage. No burst is open at any of them or at the anchor, and at most one lies between two.
 */
struct plain_stretch {
    size_t anchor;
    size_t reading_count;
    struct interval time; /* from the anchor to the last reading */

    const struct interval *bursts;
    const struct counter_reading *const *closers; /* the reading that follows each burst */
    size_t burst_count;
};

/* Of one thread. */
struct plain_stretches {
    struct vector stretches;
    struct vector closers;
    uint64_t reached; /* the latest end of a burst */
};

struct plain_stretches plain_stretches_make(void);
void plain_stretches_free(struct plain_stretches *finder);

/* The stretches of the thread's next slice, valid until the next call. The one after the last has
 * an anchor of SIZE_MAX.
 */
const struct plain_stretch *plain_stretches_find(struct plain_stretches *finder,
                                                 struct record_span readings,
                                                 const struct interval *bursts,
                                                 size_t burst_count) NEVER_NULL;

/* Whether no hardware could have counted so much in that many nanoseconds. */
static inline bool count_is_garbage(uint64_t count, uint64_t time)
{
    return count > (uint128)time * MOST_COUNTS_A_NANOSECOND + MOST_COUNTS_AT_ONCE;
}

/* False only if none of its slots is garbage, that long after the reading before. */
static inline bool reading_may_be_garbage(const struct counter_reading *reading, uint64_t time)
{
    uint64_t bits = 0;

    for (size_t slot = 0; slot < READING_SLOTS; slot += 2) {
        uint64_t pair = 0;

        memcpy(&pair, &reading->slots[slot], sizeof pair);
        bits |= pair;
    }
    return count_is_garbage((uint32_t)(bits | bits >> 32), time);
}

/* The sums of a slice's readings cannot overflow. */
static inline void reading_add_to(const struct counter_reading *reading,
                                  uint64_t sums[READING_SLOTS])
{
#pragma GCC unroll 1
    for (size_t slot = 0; slot < READING_SLOTS; slot++) {
        sums[slot] += reading->slots[slot];
    }
}

#endif
