/* Which hardware counter each slot of a reading holds.
 *
 * A trace repeats a few sets of counters millions of times, so a reading names its set and holds
 * only the values, 32 bits each. A larger value takes a second slot. Each worker numbers the sets
 * that it meets so that no two workers use one number, and they pool them after reading.
 */
#ifndef SHARDPROF_TRACE_RECORDS_COUNTER_SETS_H
#define SHARDPROF_TRACE_RECORDS_COUNTER_SETS_H

#include "base/map.h"
#include "trace/records/records.h"

/* In place of an event type. */
enum {
    SLOT_UNUSED = 0,
    SLOT_HIGH_HALF = 1, /* of the slot before */
};

struct counter_types {
    uint32_t slots[READING_SLOTS];
};

struct counter_set {
    struct counter_types types;
    uint32_t number;
    uint32_t slot_count;
    bool is_plain; /* no high half, and no counter twice */
};

struct counter_sets {
    struct map by_types; /* of struct counter_set */
    uint32_t worker;
    uint32_t worker_count;
};

struct counter_sets counter_sets_make(int worker, int worker_count);
void counter_sets_free(struct counter_sets *sets);

/* Valid until the next call. */
const struct counter_set *counter_sets_enter(struct counter_sets *sets,
                                             const struct counter_types *types) NEVER_NULL;

/* Orders a VECTOR_OF(struct counter_set) from all workers, so that it can be searched. */
void counter_sets_pool(struct vector *pooled);

/* NULL only if no worker gave out that number. */
const struct counter_set *counter_sets_find(const struct vector *pooled, uint32_t number);

#endif
