/* Files a format's states, events and messages in the lanes, and keeps only what is needed.
 *
 * Records may come in any order. The caller has checked their threads against the header, and that
 * their times are nanoseconds below 2^63. All that runs for each record is inline, so that a
 * format's loop makes no calls.
 */
#ifndef SHARDPROF_TRACE_RECORDS_RECORDER_H
#define SHARDPROF_TRACE_RECORDS_RECORDER_H

#include "base/integers.h"
#include "trace/records/header.h"
#include "trace/records/lanes.h"
#include "trace/records/mpi_values.h"
#include "trace/records/reading.h"
#include "trace/records/windows.h"

enum {
    MOST_MARK_TYPES = 3
};

struct record_filter;

struct recorder_settings {
    const struct trace_header *header;
    const struct meanings *meanings;
    const struct labels *labels;       /* may be NULL */
    const struct vector *group_starts; /* for lanes_make() */
    int worker;
    int worker_count;
    bool keeps_whole_records;
    bool replays;
    uint32_t replayed_application;
    uint32_t mark_types[MOST_MARK_TYPES]; /* events for LANE_MARKS */
    size_t mark_type_count;
    uint32_t by_event;            /* the type for LANE_BY_EVENT, or 0 */
    struct record_filter *filter; /* NULL, except in a cut */
};

struct recorder {
    struct recorder_settings settings;
    struct lanes lanes;
    const struct rank *ranks; /* the header's, at hand */
    bool keeps_whole_events;  /* all of them, or the marks */
    uint32_t tracing_modes;   /* bit m is set if mode m was seen */
    uint64_t next_message_id;
    struct reading_packer readings;
};

/* Whose a record is. Valid until the round ends. */
struct location {
    struct thread_lanes *lanes;
    uint32_t rank;
    uint32_t thread;
    uint32_t cpu; /* from 1; 0 if unknown */
};

struct message {
    struct location sender;
    struct location receiver;
    uint64_t logical_send;
    uint64_t physical_send;
    uint64_t logical_receive; /* when the receive was posted */
    uint64_t physical_receive;
    uint64_t size;
    uint64_t tag;
};

/* Stands in for the functions below, and files whole records alone. */
struct record_filter {
    /* Outside it, no state or message is needed. Of a thread's events with one type, only the
     * nearest on either side is, unless `needs_all`. A format may leave out the others, as long as
     * it raises the lanes' latest time for them.
     */
    struct interval window;
    bool (*needs_all)(struct recorder *recorder, uint32_t type, bool is_before);

    void (*take_state)(struct recorder *recorder, const struct location *location,
                       struct state state);
    bool (*take_events)(struct recorder *recorder, const struct location *location, uint64_t time,
                        const uint64_t *pairs, const uint64_t *end);

    /* A kernel, copy or call of a GPU: the events of its start, of which the first names it. */
    void (*take_span)(struct recorder *recorder, const struct location *location, uint64_t start,
                      uint64_t end, const uint64_t *pairs, const uint64_t *pairs_end);
    bool (*keeps_message)(const struct recorder *recorder, const struct message *message);

    /* Files what it has held back. */
    void (*end_round)(struct recorder *recorder);
};

/* What the settings point to is borrowed. Destroying accepts NULL. */
struct recorder *recorder_create(const struct recorder_settings *settings) NEVER_NULL;
void recorder_destroy(struct recorder *recorder);

/* The slow path of recorder_add_events(). */
void recorder_keep_whole_events(struct recorder *recorder, struct location location, uint64_t time,
                                const uint64_t *pairs, const uint64_t *end);

/* An arrow between two threads that is no message, and is kept only with the whole records. */
void recorder_add_link(struct recorder *recorder, const struct message *link);

static inline struct location recorder_locate(struct recorder *recorder, uint32_t rank,
                                              uint32_t thread, uint32_t cpu)
{
    uint32_t index = recorder->ranks[rank].first_thread + thread;

    return (struct location){lanes_of(&recorder->lanes, index), rank, thread, cpu};
}

static inline void *recorder_extend(struct recorder *recorder, const struct location *location,
                                    enum lane lane)
{
    return lanes_add(&recorder->lanes, location->lanes, lane);
}

/* The state must not end before it begins. */
static inline void recorder_add_state(struct recorder *recorder, const struct location *location,
                                      struct state state)
{
    recorder->lanes.latest_time =
        larger(recorder->lanes.latest_time, state.end != OPEN_END ? state.end : state.begin);
    if (UNLIKELY(recorder->settings.filter != NULL)) {
        recorder->settings.filter->take_state(recorder, location, state);
        return;
    }
    *(struct state *)recorder_extend(recorder, location, LANE_STATES) = state;
    if (UNLIKELY(recorder->settings.keeps_whole_records)) {
        *(struct whole_record *)recorder_extend(recorder, location, LANE_WHOLE_STATES) =
            (struct whole_record){state.begin, state.end, state.state, location->cpu};
    }
}

/* Tracers put a call's event ahead of its details, and most collectives need no sizes. */
static inline bool recorder_needs_sizes(const struct recorder *recorder, const uint64_t *first_pair)
{
    return first_pair[0] != recorder->settings.meanings->types[KIND_MPI_COLLECTIVE] ||
           call_is_gather(first_pair[1]) || call_is_scatter(first_pair[1]);
}

/* Adds a caller's line to the record of its moment, which is made if `callers` is NULL. */
static inline struct outer_callers *recorder_add_caller(struct recorder *recorder,
                                                        const struct location *location,
                                                        struct outer_callers *callers,
                                                        uint64_t time, const uint64_t *pair)
{
    uint64_t slot = pair[0] - (EVENT_CALLER_LINE + 1);

    if (callers == NULL) {
        callers = recorder_extend(recorder, location, LANE_OUTER_CALLERS);
        *callers = (struct outer_callers){.time = time};
    }
    if (slot < NAMED_OUTER_CALLERS) {
        callers->lines[slot] += (uint32_t)pair[1];
    } else {
        callers->lines[NAMED_OUTER_CALLERS] += (uint32_t)hash_mix(hash_mix(pair[1]) + slot);
    }
    return callers;
}

/* The events of one moment, from `pairs` to before `end`: each is its type and then its value.
 * Returns false at a type that does not fit 32 bits, and the records must then not be used.
 */
static inline bool recorder_add_events(struct recorder *recorder, const struct location *location,
                                       uint64_t time, const uint64_t *pairs, const uint64_t *end)
{
    const uint64_t *first_pair = pairs;
    bool is_first_thread = location->thread == 0;
    struct outer_callers *callers = NULL;

    if (UNLIKELY(recorder->keeps_whole_events)) {
        if (recorder->settings.filter != NULL) {
            return recorder->settings.filter->take_events(recorder, location, time, pairs, end);
        }
        recorder_keep_whole_events(recorder, *location, time, pairs, end);
    }
    location->lanes->after_latest_event = larger(location->lanes->after_latest_event, time + 1);

    for (; pairs < end; pairs += 2) {
        const struct cached_type *type = type_cache_find(&recorder->readings.types, pairs[0]);
        enum action action = type->actions[is_first_thread];

        if (type->is_labelled) {
            *(struct event *)recorder_extend(recorder, location, LANE_LABELLED) =
                (struct event){time, pairs[1], (uint32_t)pairs[0]};
        }
        if (action == ACTION_IGNORE) {
            continue;
        }
        if (action == ACTION_KEEP ||
            (action == ACTION_SIZE && recorder_needs_sizes(recorder, first_pair))) {
            *(struct event *)recorder_extend(recorder, location, LANE_EVENTS) =
                (struct event){time, pairs[1], type->kind};
        } else if (action == ACTION_COUNTER) {
            struct counter_reading *reading = recorder_extend(recorder, location, LANE_READINGS);
            reading->time = time;
            pairs = reading_fill(&recorder->readings, pairs, end, reading) - 2;
        } else if (action == ACTION_OUTER_CALLER) {
            callers = recorder_add_caller(recorder, location, callers, time, pairs);
        } else if (action == ACTION_REGION || (action == ACTION_REGION_NAME && pairs[1] != 0)) {
            *(struct event *)recorder_extend(recorder, location, LANE_REGIONS) =
                (struct event){time, pairs[1], type->kind};
        } else if (action == ACTION_MODE && pairs[1] <= MODE_BURSTS) {
            recorder->tracing_modes |= 1U << pairs[1];
        } else if (action == ACTION_COUNTER_SET && pairs[1] != 0) {
            *(struct counter_reading *)recorder_extend(recorder, location, LANE_READINGS) =
                (struct counter_reading){time, SET_CHANGE, {(uint32_t)pairs[1]}};
        } else if (action == ACTION_REFUSE) {
            return false;
        }
    }
    return true;
}

/* The slow path of recorder_add_event(). */
void recorder_add_any_event(struct recorder *recorder, const struct location *location,
                            uint64_t time, uint32_t type, uint64_t value);

/* One event alone, which is cheapest if it is a call's. */
static inline void recorder_add_event(struct recorder *recorder, const struct location *location,
                                      uint64_t time, uint32_t type, uint64_t value)
{
    enum event_kind kind = type_cache_find(&recorder->readings.types, type)->kind;

    if (UNLIKELY(!kind_is_call(kind) || recorder->keeps_whole_events)) {
        recorder_add_any_event(recorder, location, time, type, value);
        return;
    }
    location->lanes->after_latest_event = larger(location->lanes->after_latest_event, time + 1);
    *(struct event *)recorder_extend(recorder, location, LANE_EVENTS) =
        (struct event){time, value, kind};
}

static inline bool recorder_replays(const struct recorder *recorder, const struct location *end)
{
    return recorder->settings.replays && end->thread == 0 &&
           recorder->ranks[end->rank].application == recorder->settings.replayed_application;
}

static inline void recorder_add_message(struct recorder *recorder, const struct message *message)
{
    const struct location *sender = &message->sender;
    const struct location *receiver = &message->receiver;
    uint64_t sent = message->logical_send;
    uint64_t posted = message->logical_receive;
    uint64_t id = 0;

    if (UNLIKELY(recorder->settings.filter != NULL)) {
        recorder_add_link(recorder, message);
        return;
    }
    if (recorder_replays(recorder, sender) && recorder_replays(recorder, receiver)) {
        id = recorder->next_message_id;
        recorder->next_message_id += (uint64_t)recorder->settings.worker_count;
        *(struct message_end *)recorder_extend(recorder, receiver, LANE_MESSAGES) =
            (struct message_end){posted, sent, message->size, id, sender->rank, MESSAGE_POSTED};
        *(struct message_end *)recorder_extend(recorder, receiver, LANE_MESSAGES) =
            (struct message_end){message->physical_receive, sent, message->size, id, sender->rank,
                                 MESSAGE_COMPLETED};
    }
    *(struct message_end *)recorder_extend(recorder, sender, LANE_MESSAGES) =
        (struct message_end){sent, posted, message->size, id, receiver->rank, MESSAGE_SENT};
    if (UNLIKELY(recorder->settings.keeps_whole_records)) {
        recorder_add_link(recorder, message);
    }
}

#endif
