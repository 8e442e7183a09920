#include "trace/formats/paraver/recorder.h"

#include <inttypes.h>

#include "base/integers.h"
#include "trace/formats/paraver/reading.h"
#include "trace/records/events.h"

enum record_kind {
    RECORD_STATE = 1,
    RECORD_EVENT = 2,
    RECORD_MESSAGE = 3,
    RECORD_OBSOLETE = 4,
};

/* 1:OBJECT:BEGIN:END:STATE
 * 2:OBJECT:TIME:TYPE:VALUE[:TYPE:VALUE]...
 * 3:OBJECT:LOGICAL:PHYSICAL:OBJECT:LOGICAL:PHYSICAL:SIZE:TAG
 * where OBJECT is CPU:APPLICATION:TASK:THREAD.
 */
enum field {
    FIELD_KIND = 0,
    FIELD_OBJECT = 1,
    FIELD_TIME = 5,

    FIELD_END = 6,
    FIELD_STATE = 7,
    STATE_FIELDS = 8,

    FIELD_PAIRS = 6,

    FIELD_PHYSICAL_SEND = 6,
    FIELD_RECEIVER = 7,
    FIELD_LOGICAL_RECEIVE = 11,
    FIELD_PHYSICAL_RECEIVE = 12,
    FIELD_SIZE = 13,
    FIELD_TAG = 14,
    MESSAGE_FIELDS = 15,
};

enum {
    TASK_CREATION_TAG = 60000000 /* of the "messages" that Extrae draws for OpenMP tasks */
};

struct object {
    struct thread_lanes *lanes;
    uint32_t rank;
    uint32_t thread;
};

void recorder_init(struct recorder *recorder, const struct recorder_settings *settings)
{
    const struct trace_header *header = settings->header;

    *recorder = (struct recorder){
        .settings = *settings,
        .lanes = lanes_make(header->thread_count),
        .counter_sets = counter_sets_make(settings->worker, settings->worker_count),
        .unit_ns = header->unit_ns,
        .time_limit = INT64_MAX / header->unit_ns,
        .ranks = header_rank(header, 0),
        .first_application_size = header_application(header, 0)->rank_count,
        .has_flags_for_pairs = settings->keeps_whole_records || settings->goes_on_after_bad_lines ||
                               settings->mark_type_count > 0,
        .next_message_id = (uint64_t)settings->worker + 1,
    };
}

void recorder_free(struct recorder *recorder)
{
    lanes_free(&recorder->lanes);
    counter_sets_free(&recorder->counter_sets);
}

static bool fail_object(const uint64_t *fields, struct error *error)
{
    if (fields[0] > INT32_MAX) {
        return FAIL(error, "the CPU %" PRId64 " is negative or too large", (int64_t)fields[0]);
    }
    return FAIL(error,
                "the header does not declare thread %" PRId64 " of task %" PRId64
                " of application %" PRId64,
                (int64_t)fields[3], (int64_t)fields[2], (int64_t)fields[1]);
}

static bool find_rank(const struct trace_header *header, uint64_t application, uint64_t *task)
{
    if (application >= header->applications.count ||
        *task >= header_application(header, (uint32_t)application)->rank_count) {
        return false;
    }
    *task += header_application(header, (uint32_t)application)->first_rank;
    return true;
}

/* Ids count from 1, so an id of 0 wraps around and fails the same test as one too large. */
static inline bool find_object(struct recorder *recorder, const uint64_t *fields,
                               struct object *object, struct error *error)
{
    uint64_t application = fields[1] - 1;
    uint64_t rank = fields[2] - 1;
    uint64_t thread = fields[3] - 1;
    bool is_usual = application == 0 && rank < recorder->first_application_size;

    if ((UNLIKELY(!is_usual) && !find_rank(recorder->settings.header, application, &rank)) ||
        UNLIKELY(fields[0] > INT32_MAX || thread >= recorder->ranks[rank].thread_count)) {
        (void)fail_object(fields, error);
        return false;
    }
    object->rank = (uint32_t)rank;
    object->thread = (uint32_t)thread;
    object->lanes = lanes_of(&recorder->lanes, recorder->ranks[rank].first_thread + object->thread);
    return true;
}

static inline bool read_time(const struct recorder *recorder, const uint64_t *fields,
                             enum field field, uint64_t *time, struct error *error)
{
    *time = fields[field] * recorder->unit_ns;
    return !UNLIKELY(fields[field] > recorder->time_limit) ||
           FAIL(error, "the time in field %d is negative, or too large: the limit is 2^63 ns",
                field + 1);
}

static void keep_whole(struct recorder *recorder, const struct object *object, enum lane lane,
                       struct whole_record record)
{
    *(struct whole_record *)lanes_add(&recorder->lanes, object->lanes, lane) = record;
}

static inline enum line_outcome take_state(struct recorder *recorder, const uint64_t *fields,
                                           size_t count, struct error *error)
{
    struct object object;
    uint64_t begin = 0;
    uint64_t end = OPEN_END;

    if (UNLIKELY(count != STATE_FIELDS)) {
        error_set(error, "a state record has %d fields, not %zu", STATE_FIELDS, count);
        return LINE_BAD;
    }
    if (!find_object(recorder, fields + FIELD_OBJECT, &object, error) ||
        !read_time(recorder, fields, FIELD_TIME, &begin, error) ||
        (fields[FIELD_END] != OPEN_END && !read_time(recorder, fields, FIELD_END, &end, error))) {
        return LINE_BAD;
    }
    if (UNLIKELY(fields[FIELD_STATE] > UINT32_MAX)) {
        error_set(error, "the state is negative, or too large for 32 bits");
        return LINE_BAD;
    }
    if (UNLIKELY(end < begin)) {
        return LINE_BACKWARD_STATE;
    }

    uint32_t state = (uint32_t)fields[FIELD_STATE];
    recorder->lanes.latest_time =
        larger(recorder->lanes.latest_time, end != OPEN_END ? end : begin);
    *(struct state *)lanes_add(&recorder->lanes, object.lanes, LANE_STATES) =
        (struct state){begin, end, state};
    if (UNLIKELY(recorder->settings.keeps_whole_records)) {
        keep_whole(recorder, &object, LANE_WHOLE_STATES,
                   (struct whole_record){begin, end, state, (uint32_t)fields[FIELD_OBJECT]});
    }
    return UNLIKELY(end == OPEN_END) ? LINE_OPEN_STATE : LINE_RECORDED;
}

static inline void keep_event(struct recorder *recorder, const struct object *object,
                              enum lane lane, struct event event)
{
    *(struct event *)lanes_add(&recorder->lanes, object->lanes, lane) = event;
}

static bool fail_type(uint64_t type, struct error *error)
{
    error_set(error, "the event type %" PRId64 " is negative, or too large for 32 bits",
              (int64_t)type);
    return false;
}

static inline bool take_pairs(struct recorder *recorder, const struct object *object, uint64_t time,
                              const uint64_t *pairs, const uint64_t *end, struct error *error)
{
    bool is_first_thread = object->thread == 0;

    for (; pairs < end; pairs += 2) {
        const struct cached_type *type = type_cache_find(&recorder->types, pairs[0]);
        enum action action = type->actions[is_first_thread];

        if (action == ACTION_IGNORE) {
            continue;
        }
        if (action == ACTION_KEEP) {
            keep_event(recorder, object, LANE_EVENTS, (struct event){time, pairs[1], type->kind});
        } else if (action == ACTION_COUNTER) {
            struct counter_reading *reading =
                lanes_add(&recorder->lanes, object->lanes, LANE_READINGS);
            reading->time = time;
            pairs = reading_fill(recorder, pairs, end, reading) - 2;
        } else if (action == ACTION_REGION || (action == ACTION_REGION_NAME && pairs[1] != 0)) {
            keep_event(recorder, object, LANE_REGIONS, (struct event){time, pairs[1], type->kind});
        } else if (action == ACTION_MODE && pairs[1] <= MODE_BURSTS) {
            recorder->tracing_modes |= 1U << pairs[1];
        } else if (action == ACTION_REFUSE) {
            return fail_type(pairs[0], error);
        }
    }
    return true;
}

/* What only some flags ask for. It runs first, so that it can refuse the line whole. */
static bool take_pairs_for_flags(struct recorder *recorder, const struct object *object,
                                 uint64_t time, const uint64_t *fields, size_t count,
                                 struct error *error)
{
    const struct recorder_settings *settings = &recorder->settings;

    for (size_t i = FIELD_PAIRS; i < count; i += 2) {
        if (fields[i] > UINT32_MAX) {
            return fail_type(fields[i], error);
        }
    }
    for (size_t i = FIELD_PAIRS; i < count; i += 2) {
        struct whole_record event = {time, fields[i + 1], (uint32_t)fields[i],
                                     (uint32_t)fields[FIELD_OBJECT]};
        bool is_mark = false;

        for (size_t mark = 0; mark < settings->mark_type_count; mark++) {
            is_mark |= fields[i] == settings->mark_types[mark];
        }
        if (is_mark) {
            keep_whole(recorder, object, LANE_MARKS, event);
        }
        if (settings->keeps_whole_records) {
            keep_whole(recorder, object, LANE_WHOLE_EVENTS, event);
        }
    }
    return true;
}

static inline bool take_events(struct recorder *recorder, const uint64_t *fields, size_t count,
                               struct error *error)
{
    struct object object;
    uint64_t time = 0;

    if (UNLIKELY(count <= FIELD_PAIRS || count % 2 != 0)) {
        return FAIL(
            error, "an event record has %d fields and then pairs of type and value, not %zu fields",
            FIELD_PAIRS, count);
    }
    if (!find_object(recorder, fields + FIELD_OBJECT, &object, error) ||
        !read_time(recorder, fields, FIELD_TIME, &time, error)) {
        return false;
    }
    if (UNLIKELY(recorder->has_flags_for_pairs) &&
        !take_pairs_for_flags(recorder, &object, time, fields, count, error)) {
        return false;
    }
    object.lanes->after_latest_event = larger(object.lanes->after_latest_event, time + 1);
    return take_pairs(recorder, &object, time, fields + FIELD_PAIRS, fields + count, error);
}

static bool is_replayed(const struct recorder *recorder, const struct object *end)
{
    const struct recorder_settings *settings = &recorder->settings;

    return settings->replays && end->thread == 0 &&
           header_rank(settings->header, end->rank)->application == settings->replayed_application;
}

static inline void keep_end(struct recorder *recorder, const struct object *object,
                            struct message_end end)
{
    *(struct message_end *)lanes_add(&recorder->lanes, object->lanes, LANE_MESSAGES) = end;
}

static enum line_outcome take_message(struct recorder *recorder, const uint64_t *fields,
                                      size_t count, struct error *error)
{
    struct object sender;
    struct object receiver;
    uint64_t sent = 0;
    uint64_t left = 0;
    uint64_t posted = 0;
    uint64_t completed = 0;

    if (count != MESSAGE_FIELDS) {
        error_set(error, "a message record has %d fields, not %zu", MESSAGE_FIELDS, count);
        return LINE_BAD;
    }
    if (!find_object(recorder, fields + FIELD_OBJECT, &sender, error) ||
        !find_object(recorder, fields + FIELD_RECEIVER, &receiver, error) ||
        !read_time(recorder, fields, FIELD_TIME, &sent, error) ||
        !read_time(recorder, fields, FIELD_PHYSICAL_SEND, &left, error) ||
        !read_time(recorder, fields, FIELD_LOGICAL_RECEIVE, &posted, error) ||
        !read_time(recorder, fields, FIELD_PHYSICAL_RECEIVE, &completed, error)) {
        return LINE_BAD;
    }

    uint64_t size = fields[FIELD_SIZE];
    uint64_t id = 0;
    bool is_task = fields[FIELD_TAG] == TASK_CREATION_TAG && sender.rank == receiver.rank;
    if (!is_task && is_replayed(recorder, &sender) && is_replayed(recorder, &receiver)) {
        id = recorder->next_message_id;
        recorder->next_message_id += (uint64_t)recorder->settings.worker_count;
        keep_end(recorder, &receiver,
                 (struct message_end){posted, sent, size, id, sender.rank, MESSAGE_POSTED});
        keep_end(recorder, &receiver,
                 (struct message_end){completed, sent, size, id, sender.rank, MESSAGE_COMPLETED});
    }
    if (!is_task) {
        keep_end(recorder, &sender,
                 (struct message_end){sent, posted, size, id, receiver.rank, MESSAGE_SENT});
    }
    if (recorder->settings.keeps_whole_records) {
        *(struct whole_message *)lanes_add(&recorder->lanes, sender.lanes, LANE_WHOLE_MESSAGES) =
            (struct whole_message){sent,
                                   left,
                                   posted,
                                   completed,
                                   size,
                                   fields[FIELD_TAG],
                                   (uint32_t)fields[FIELD_OBJECT],
                                   receiver.rank,
                                   receiver.thread,
                                   (uint32_t)fields[FIELD_RECEIVER]};
    }
    return is_task ? LINE_TASK_LINK : LINE_RECORDED;
}

static inline enum line_outcome take_line(struct recorder *recorder, const uint64_t *fields,
                                          size_t count, struct error *error)
{
    switch (fields[FIELD_KIND]) {
    case RECORD_STATE:
        return take_state(recorder, fields, count, error);
    case RECORD_EVENT:
        return take_events(recorder, fields, count, error) ? LINE_RECORDED : LINE_BAD;
    case RECORD_MESSAGE:
        return take_message(recorder, fields, count, error);
    case RECORD_OBSOLETE:
        return LINE_OBSOLETE;
    default:
        error_set(error, "no kind of record begins with %" PRId64, (int64_t)fields[FIELD_KIND]);
        return LINE_BAD;
    }
}

enum line_outcome recorder_take_line(struct recorder *recorder, const uint64_t *fields,
                                     size_t count, struct error *error)
{
    return take_line(recorder, fields, count, error);
}

/* Flattened, because a call for every line would cost as much as the line's own work. */
__attribute__((flatten)) enum line_outcome recorder_take_lines(struct recorder *recorder,
                                                               const struct scanned_lines *lines,
                                                               size_t *next, struct error *error)
{
    enum line_outcome outcome = LINE_RECORDED;
    size_t line = *next;
    size_t start = line > 0 ? lines->line_ends[line - 1] : 0;

    for (size_t count = lines->line_count; line < count && outcome == LINE_RECORDED; line++) {
        size_t end = lines->line_ends[line];
        outcome = take_line(recorder, lines->fields + start, end - start, error);
        start = end;
    }
    *next = line;
    return outcome;
}
