#include "trace/analyses/call_events.h"

#include "base/memory.h"
#include "trace/records/type_cache.h"

struct call_events *call_events_create(void)
{
    struct call_events *calls = allocate(1, sizeof *calls);

    calls->events = VECTOR_OF(struct call_event);
    calls->callees = MAP_OF(struct callee, struct callee);
    return calls;
}

void call_events_destroy(struct call_events *calls)
{
    vector_free(&calls->events);
    map_free(&calls->callees);
    free(calls);
}

static inline struct recent_callee *recent_entry(struct call_events *calls, uint64_t value,
                                                 uint32_t kind)
{
    return &calls->recent[hash_to_bits((uint32_t)value + (kind << 16), RECENT_CALLEE_BITS)];
}

void call_events_begin_thread(struct call_events *calls)
{
    for (size_t number = 0; number < callee_count(calls); number++) {
        struct callee callee = callee_at(calls, number);
        recent_entry(calls, callee.value, (uint32_t)callee.kind)->value = 0;
    }
    map_free(&calls->callees);
    for (uint64_t kind = 0; kind < CALL_KIND_COUNT; kind++) {
        map_enter(&calls->callees, &(struct callee){0, kind}, NULL);
    }
}

NEVER_INLINE uint32_t look_up(struct call_events *calls, const struct event *event)
{
    struct callee key = {event->value, event->kind};

    return (uint32_t)map_index_of(&calls->callees, MAP_ENTER(&calls->callees, &key));
}

static inline uint32_t number_of(struct call_events *calls, const struct event *event)
{
    if (event->value == 0) {
        return event->kind;
    }

    struct recent_callee *recent = recent_entry(calls, event->value, event->kind);
    if (UNLIKELY(recent->value != event->value || recent->kind != event->kind)) {
        *recent = (struct recent_callee){event->value, event->kind, look_up(calls, event)};
    }
    return recent->number;
}

void call_events_find(struct call_events *calls, struct record_span lane,
                      const struct windows *windows)
{
    const struct event *event = lane.records;

    vector_reserve(&calls->events, lane.count);
    calls->has_mpi_time = false;

    struct call_event *next = calls->events.items;
    for (size_t left = lane.count; left > 0; left--, event++) {
        if (kind_is_call(event->kind)) {
            uint32_t callee = number_of(calls, event);

            *next++ = (struct call_event){
                .time = event->time,
                .clock = windows_time_before(windows, event->time),
                .callee = callee,
                .kind = (uint8_t)event->kind,
                .is_analysed = windows_hold(windows, event->time),
            };
        } else if (UNLIKELY(event->kind == KIND_MPI_TIME)) {
            calls->has_mpi_time = true;
        }
    }
    calls->events.count = (size_t)(next - (struct call_event *)calls->events.items);
}
