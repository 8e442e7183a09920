#include "trace/records/lanes.h"

#include "base/integers.h"
#include "base/memory.h"

enum {
    FIRST_RECORD_COUNT = 4
};

struct lanes lanes_make(uint32_t thread_count)
{
    return (struct lanes){
        .threads = allocate(thread_count, sizeof(struct thread_lanes *)),
        .active = VECTOR_OF(struct thread_lanes *),
    };
}

static void release_buffers(struct lanes *lanes)
{
    struct thread_lanes **active = lanes->active.items;

    for (size_t i = 0; i < lanes->active.count; i++) {
        for (size_t lane = 0; lane < LANE_COUNT; lane++) {
            free(active[i]->buffers[lane].begin);
        }
        lanes->threads[active[i]->thread] = NULL;
        free(active[i]);
    }
    lanes->active.count = 0;
    lanes->allocated = 0;
}

void lanes_free(struct lanes *lanes)
{
    release_buffers(lanes);
    vector_free(&lanes->active);
    free(lanes->threads);
    lanes->threads = NULL;
}

struct thread_lanes *lanes_activate(struct lanes *lanes, uint32_t thread)
{
    struct thread_lanes *fresh = allocate(1, sizeof *fresh);

    fresh->thread = thread;
    lanes->threads[thread] = fresh;
    lanes->allocated += sizeof *fresh;
    vector_append(&lanes->active, &fresh, 1);
    return fresh;
}

void lanes_grow(struct lanes *lanes, struct lane_buffer *buffer, size_t record_size)
{
    size_t size = buffer->begin != NULL ? (size_t)(buffer->end - buffer->begin) : 0;
    size_t new_size = larger(2 * size, FIRST_RECORD_COUNT * record_size);

    buffer->begin = reallocate(buffer->begin, new_size, 1);
    buffer->next = buffer->begin + size;
    buffer->end = buffer->begin + new_size;
    lanes->allocated += new_size - size;
}

static int compare_threads(const void *left, const void *right)
{
    const struct thread_lanes *const *a = left;
    const struct thread_lanes *const *b = right;

    return THREE_WAY((*a)->thread, (*b)->thread);
}

void lanes_finish_round(struct lanes *lanes)
{
    struct thread_lanes **active = lanes->active.items;

    vector_sort(&lanes->active, compare_threads);
    for (size_t i = 0; i < lanes->active.count; i++) {
        if (active[i]->after_latest_event > 0) {
            struct event latest = {active[i]->after_latest_event - 1, 0, KIND_LATEST};
            *(struct event *)lanes_add(lanes, active[i], LANE_EVENTS) = latest;
            lanes->latest_time = larger(lanes->latest_time, latest.time);
        }
    }
}

void lanes_clear(struct lanes *lanes, size_t most_kept)
{
    struct thread_lanes **active = lanes->active.items;

    if (lanes->allocated > most_kept) {
        release_buffers(lanes);
    }
    for (size_t i = 0; i < lanes->active.count; i++) {
        active[i]->after_latest_event = 0;
        for (size_t lane = 0; lane < LANE_COUNT; lane++) {
            active[i]->buffers[lane].next = active[i]->buffers[lane].begin;
        }
    }
}
