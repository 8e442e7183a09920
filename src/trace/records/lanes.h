/* The records that one worker has read in the current round, by thread and lane.
 *
 * With very many threads, a round would hold only a few records of each, in buffers that overflow
 * the cache. So consecutive threads may form a group that shares its lanes. Each record then has a
 * tag, which is its thread's place in the group, and the owner parts them later.
 */
#ifndef SHARDPROF_TRACE_RECORDS_LANES_H
#define SHARDPROF_TRACE_RECORDS_LANES_H

#include <stdbool.h>

#include "base/vector.h"
#include "trace/records/records.h"

enum {
    PREFETCH_DISTANCE = 128,
    LARGEST_GROUP = UINT16_MAX,
};

struct lane_buffer {
    char *next;
    char *end;
    char *begin;
    uint16_t *next_tag;
    uint16_t *tags; /* NULL if every thread is a group of its own */
};

struct group_lanes {
    uint32_t first_thread;
    struct lane_buffer buffers[LANE_COUNT];
};

struct thread_lanes {
    struct group_lanes *group;
    uint64_t after_latest_event; /* one past its time, or 0 */
};

struct lanes {
    struct thread_lanes *threads;
    uint32_t thread_count;
    struct vector groups; /* of struct group_lanes */
    bool has_tags;
    size_t allocated;
    uint64_t latest_time; /* of any state, and once finished, of any event */
};

/* `group_starts` is a VECTOR_OF(uint32_t): the first thread of each group, rising from 0. */
struct lanes lanes_make(uint32_t thread_count, const struct vector *group_starts);
void lanes_free(struct lanes *lanes);

/* After the last round, adds the KIND_LATEST event of each thread. */
void lanes_finish(struct lanes *lanes);

/* Forgets the records. The buffers stay for the next round, unless they pass `most_kept` bytes. */
void lanes_clear(struct lanes *lanes, size_t most_kept);

/* The slow path of lanes_add(). */
void lanes_grow(struct lanes *lanes, struct lane_buffer *buffer, size_t record_size);

static inline struct thread_lanes *lanes_of(struct lanes *lanes, uint32_t thread)
{
    return &lanes->threads[thread];
}

/* Room for one more record, which the caller fills in. */
static inline void *lanes_add(struct lanes *lanes, struct thread_lanes *thread, enum lane lane)
{
    struct lane_buffer *buffer = &thread->group->buffers[lane];

    if (UNLIKELY(buffer->next == buffer->end)) {
        lanes_grow(lanes, buffer, record_size(lane));
    }
    if (UNLIKELY(buffer->tags != NULL)) {
        *buffer->next_tag++ = (uint16_t)(thread - lanes->threads - thread->group->first_thread);
    }
    /* With many threads there are more lanes than the processor's own prefetcher follows. */
    __builtin_prefetch(buffer->next + PREFETCH_DISTANCE, 1);
    buffer->next += record_size(lane);
    return buffer->next - record_size(lane);
}

#endif
