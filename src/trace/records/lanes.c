#include "trace/records/lanes.h"

#include "base/integers.h"
#include "base/memory.h"

enum {
    FIRST_RECORD_COUNT = 4
};

struct lanes lanes_make(uint32_t thread_count, const struct vector *group_starts)
{
    const uint32_t *starts = group_starts->items;
    struct lanes lanes = {
        .threads = allocate(thread_count, sizeof(struct thread_lanes)),
        .thread_count = thread_count,
        .groups = VECTOR_OF(struct group_lanes),
        .has_tags = group_starts->count < thread_count,
    };

    vector_resize(&lanes.groups, group_starts->count);
    for (size_t i = 0; i < group_starts->count; i++) {
        struct group_lanes *group = vector_at(&lanes.groups, i);
        uint32_t end = i + 1 < group_starts->count ? starts[i + 1] : thread_count;

        group->first_thread = starts[i];
        for (uint32_t thread = starts[i]; thread < end; thread++) {
            lanes.threads[thread].group = group;
        }
    }
    return lanes;
}

void lanes_free(struct lanes *lanes)
{
    lanes_clear(lanes, 0);
    vector_free(&lanes->groups);
    free(lanes->threads);
    lanes->threads = NULL;
}

void lanes_grow(struct lanes *lanes, struct lane_buffer *buffer, size_t record_size)
{
    size_t count = buffer->begin != NULL ? (size_t)(buffer->end - buffer->begin) / record_size : 0;
    size_t new_count = larger(2 * count, FIRST_RECORD_COUNT);

    buffer->begin = reallocate(buffer->begin, new_count, record_size);
    buffer->next = buffer->begin + count * record_size;
    buffer->end = buffer->begin + new_count * record_size;
    if (lanes->has_tags) {
        buffer->tags = reallocate(buffer->tags, new_count, sizeof *buffer->tags);
        buffer->next_tag = buffer->tags + count;
    }
    lanes->allocated += (new_count - count) * record_size;
}

void lanes_finish(struct lanes *lanes)
{
    for (uint32_t index = 0; index < lanes->thread_count; index++) {
        struct thread_lanes *thread = lanes_of(lanes, index);

        if (thread->after_latest_event > 0) {
            struct event latest = {thread->after_latest_event - 1, 0, KIND_LATEST};
            *(struct event *)lanes_add(lanes, thread, LANE_EVENTS) = latest;
            lanes->latest_time = larger(lanes->latest_time, latest.time);
        }
    }
}

static void clear_buffer(struct lane_buffer *buffer, bool keeps_memory)
{
    if (!keeps_memory) {
        free(buffer->begin);
        free(buffer->tags);
        *buffer = (struct lane_buffer){0};
    }
    buffer->next = buffer->begin;
    buffer->next_tag = buffer->tags;
}

void lanes_clear(struct lanes *lanes, size_t most_kept)
{
    bool keeps_memory = lanes->allocated <= most_kept;

    for (size_t i = 0; i < lanes->groups.count; i++) {
        struct group_lanes *group = vector_at(&lanes->groups, i);
        for (size_t lane = 0; lane < LANE_COUNT; lane++) {
            clear_buffer(&group->buffers[lane], keeps_memory);
        }
    }
    lanes->allocated = keeps_memory ? lanes->allocated : 0;
}
