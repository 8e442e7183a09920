/* The records that one worker has read in the current round, by thread and lane. */
#ifndef SHARDPROF_TRACE_RECORDS_LANES_H
#define SHARDPROF_TRACE_RECORDS_LANES_H

#include <stdbool.h>

#include "base/vector.h"
#include "trace/records/records.h"

enum {
    PREFETCH_DISTANCE = 128
};

struct lane_buffer {
    char *next;
    char *end;
    char *begin;
};

struct thread_lanes {
    uint32_t thread;
    uint64_t after_latest_event; /* one past its time, or 0 */
    struct lane_buffer buffers[LANE_COUNT];
};

struct lanes {
    struct thread_lanes **threads; /* by index; NULL for a thread that has no buffers */
    struct vector active;          /* of struct thread_lanes *: those that have */
    size_t allocated;
    uint64_t latest_time; /* of any state, and of any event of a finished round */
};

struct lanes lanes_make(uint32_t thread_count);
void lanes_free(struct lanes *lanes);

/* Makes the round's records ready to be read: puts `active` in thread order, and adds the
 * KIND_LATEST event of each thread.
 */
void lanes_finish_round(struct lanes *lanes);

/* Forgets the records. The buffers stay for the next round, unless they pass `most_kept` bytes. */
void lanes_clear(struct lanes *lanes, size_t most_kept);

/* The slow paths of the two functions below. */
struct thread_lanes *lanes_activate(struct lanes *lanes, uint32_t thread) NEVER_NULL;
void lanes_grow(struct lanes *lanes, struct lane_buffer *buffer, size_t record_size);

static inline struct thread_lanes *lanes_of(struct lanes *lanes, uint32_t thread)
{
    struct thread_lanes *found = lanes->threads[thread];

    return UNLIKELY(found == NULL) ? lanes_activate(lanes, thread) : found;
}

/* Room for one more record, which the caller fills in. */
static inline void *lanes_add(struct lanes *lanes, struct thread_lanes *thread, enum lane lane)
{
    struct lane_buffer *buffer = &thread->buffers[lane];

    if (UNLIKELY(buffer->next == buffer->end)) {
        lanes_grow(lanes, buffer, record_size(lane));
    }
    /* With many threads there are more lanes than the processor's own prefetcher follows. */
    __builtin_prefetch(buffer->next + PREFETCH_DISTANCE, 1);
    buffer->next += record_size(lane);
    return buffer->next - record_size(lane);
}

#endif
