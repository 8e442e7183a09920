#include "trace/analyses/derived_states.h"

#include "base/memory.h"
#include "trace/records/gpu_events.h"

struct derived_states *derived_states_create(const struct trace *trace, struct shard *shard,
                                             size_t buffer_budget)
{
    struct derived_states *states = allocate(1, sizeof *states);

    states->events = cursor_open(shard, LANE_EVENTS, buffer_budget);
    states->label_cache = gpu_label_cache_make(trace);
    states->ready = VECTOR_OF(struct state);
    return states;
}

void derived_states_destroy(struct derived_states *states)
{
    if (states != NULL) {
        cursor_close(&states->events);
        gpu_label_cache_free(&states->label_cache);
        vector_free(&states->ready);
        free(states);
    }
}

static uint32_t state_in(struct derived_states *states, const struct event *call)
{
    static const uint32_t of_roles[GPU_CALL_ROLE_COUNT] = {
        [GPU_CALL_LAUNCH] = STATE_LAUNCH,
        [GPU_CALL_SYNCHRONISE] = STATE_SYNCHRONISATION,
        [GPU_CALL_COPY] = STATE_COPY,
        [GPU_CALL_OTHER] = STATE_OTHER,
    };

    if (call->value == 0) {
        return STATE_RUNNING;
    }
    if (call->kind < MPI_KIND_COUNT) {
        return STATE_OTHER;
    }
    return of_roles[gpu_label_cache_find(&states->label_cache, event_key_of(call)).role];
}

static void add_states_until(struct derived_states *states, uint64_t time)
{
    for (struct host_piece piece; host_tracker_advance(&states->tracker, time, &piece);) {
        struct state state = {piece.span.start, piece.span.end, state_in(states, &piece.call)};
        vector_append(&states->ready, &state, 1);
    }
}

struct record_span derived_states_next(struct derived_states *states)
{
    states->ready.count = 0;
    for (bool has_more = true; has_more && states->ready.count == 0;) {
        struct record_span span = cursor_next(&states->events);
        const struct event *events = span.records;

        for (size_t i = 0; i < span.count; i++) {
            if (host_tracker_wants(&events[i])) {
                add_states_until(states, events[i].time);
                host_tracker_take(&states->tracker, &events[i]);
            }
        }
        has_more = span.count > 0;
        if (!has_more) {
            add_states_until(states, states->label_cache.trace->duration);
        }
    }
    return (struct record_span){states->ready.items, states->ready.count};
}

static bool has_call(struct record_span span, bool counts_mpi)
{
    const struct event *events = span.records;

    for (size_t i = 0; i < span.count; i++) {
        if (events[i].value != 0 && (kind_is_runtime_call(events[i].kind) ||
                                     (counts_mpi && events[i].kind < MPI_KIND_COUNT))) {
            return true;
        }
    }
    return false;
}

bool thread_takes_part(struct shard *shard, bool is_first, size_t buffer_budget)
{
    struct cursor events = cursor_open(shard, LANE_EVENTS, buffer_budget);
    struct record_span span = cursor_next(&events);

    while (span.count > 0 && !has_call(span, is_first)) {
        span = cursor_next(&events);
    }
    cursor_close(&events);
    return span.count > 0;
}
