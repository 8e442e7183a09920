#include "trace/analyses/stream_track.h"

#include "base/integers.h"
#include "trace/records/gpu_events.h"

struct track_writer {
    struct gpu_label_cache *label_cache;
    struct spool *spool;
    uint64_t time;
    uint32_t written_work;

    bool has_states;
    uint64_t running_end;
    uint64_t copying_end;

    uint32_t kernel_work; /* of the open kernel, or 0 */
    bool in_communication;
    bool in_copy;
};

static uint32_t current_work(const struct track_writer *writer)
{
    if (!writer->has_states) {
        return writer->kernel_work |
               (writer->in_copy || writer->in_communication ? WORK_TRANSFER : 0U);
    }

    bool communicates = writer->kernel_work == WORK_TRANSFER || writer->in_communication;
    uint32_t running = communicates ? WORK_TRANSFER : WORK_KERNEL;
    return (writer->running_end > writer->time ? running : 0U) |
           (writer->copying_end > writer->time ? WORK_TRANSFER : 0U);
}

static void write_edge(struct track_writer *writer, uint32_t work)
{
    if (work != writer->written_work) {
        spool_append(writer->spool, &(struct track_edge){writer->time, work},
                     sizeof(struct track_edge));
        writer->written_work = work;
    }
}

/* The work of a moment is known only once all its records are taken. */
static void advance(struct track_writer *writer, uint64_t time)
{
    while (writer->time < time) {
        uint64_t next = time;

        write_edge(writer, current_work(writer));
        next = writer->running_end > writer->time ? smaller(next, writer->running_end) : next;
        next = writer->copying_end > writer->time ? smaller(next, writer->copying_end) : next;
        writer->time = next;
    }
}

static void take_state(struct track_writer *writer, const struct state *state)
{
    advance(writer, state->begin);
    if (state->state == STATE_RUNNING) {
        writer->running_end = larger(writer->running_end, state->end);
    } else if (state->state == STATE_COPY) {
        writer->copying_end = larger(writer->copying_end, state->end);
    }
}

static void take_event(struct track_writer *writer, const struct event *event)
{
    advance(writer, event->time);
    if (event->kind == KIND_COMMUNICATION_KERNEL) {
        writer->in_communication = event->value != 0;
    } else if (event->kind == KIND_GPU_LENGTH ||
               (kind_is_kernel(event->kind) && event->value == 0)) {
        /* Whatever has a length has the right state too. */
        writer->kernel_work = 0;
    } else if (kind_is_kernel(event->kind)) {
        bool communicates =
            kernel_key_communicates(writer->label_cache->trace, event_key_of(event));
        writer->kernel_work = communicates ? WORK_TRANSFER : WORK_KERNEL;
    } else if (!writer->has_states &&
               (kind_is_copy(event->kind) || kind_is_runtime_call(event->kind))) {
        writer->in_copy = gpu_label_cache_opens_copy(writer->label_cache, event);
    }
}

void stream_track_write(struct gpu_label_cache *label_cache, struct shard *shard,
                        size_t buffer_budget, struct spool *spool)
{
    struct cursor event_cursor = cursor_open(shard, LANE_EVENTS, buffer_budget);
    struct cursor state_cursor = cursor_open(shard, LANE_STATES, buffer_budget);
    struct record_span events = cursor_next(&event_cursor);
    struct record_span states = cursor_next(&state_cursor);
    struct track_writer writer = {label_cache, spool, .has_states = states.count > 0};

    while (events.count > 0 || states.count > 0) {
        const struct event *event = events.records;
        const struct state *state = states.records;

        if (states.count == 0 || (events.count > 0 && event->time <= state->begin)) {
            take_event(&writer, event);
            events = events.count > 1 ? (struct record_span){event + 1, events.count - 1}
                                      : cursor_next(&event_cursor);
        } else {
            take_state(&writer, state);
            states = states.count > 1 ? (struct record_span){state + 1, states.count - 1}
                                      : cursor_next(&state_cursor);
        }
    }
    advance(&writer, label_cache->trace->duration);
    write_edge(&writer, 0);
    cursor_close(&event_cursor);
    cursor_close(&state_cursor);
}
