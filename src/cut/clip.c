#include "cut/clip.h"

#include "base/memory.h"
#include "cut/open_events.h"
#include "cut/record_writer.h"
#include "trace/sort/cursor.h"

#define NEVER UINT64_MAX

enum {
    ENOUGH_BYTES = 1 << 14, /* of lines, to give at once */
    MOST_EVENTS_AT_ONCE = 64,
};

/* A lane, a record at a time. */
struct stream {
    struct cursor cursor;
    struct record_span span;
    size_t record_size;
    uint64_t time; /* of the next record, or NEVER */
};

/* The states that have been written, which with --min-burst are the bursts. */
struct bursts {
    uint64_t latest_start;
    uint64_t end;
    uint64_t earlier_end; /* of those that start before `latest_start` */
};

struct clipper {
    const struct windows *windows;
    struct record_writer *writer;
    struct interval window;
    bool ends_with_trace;
    bool keeps_only_bursts;
    bool has_ended; /* but for the messages that are sent at the very end */

    struct stream states;
    struct stream events;
    struct stream messages;
    struct open_events open;
    struct bursts bursts;
    struct vector moment;      /* the events at an edge */
    struct whole_record share; /* of the latest reading across an edge */
};

static inline void stream_settle(struct stream *stream)
{
    if (UNLIKELY(stream->span.count == 0)) {
        stream->span = cursor_next(&stream->cursor);
    }
    stream->time = stream->span.count > 0 ? record_time(stream->span.records, 0, 0) : NEVER;
}

static struct stream stream_open(const struct clip_setup *setup, enum lane lane)
{
    struct stream stream = {
        .cursor = cursor_open(setup->shard, lane, setup->buffer_budget),
        .record_size = record_size(lane),
    };

    stream_settle(&stream);
    return stream;
}

static inline void stream_advance(struct stream *stream, size_t count)
{
    stream->span.records = (const char *)stream->span.records + count * stream->record_size;
    stream->span.count -= count;
    stream_settle(stream);
}

/* Valid until the stream advances. */
static inline const struct whole_record *stream_peek(const struct stream *stream)
{
    return stream->span.records;
}

static inline struct whole_record stream_take(struct stream *stream)
{
    struct whole_record record = *stream_peek(stream);

    stream_advance(stream, 1);
    return record;
}

static void write_state(struct clipper *clipper)
{
    struct whole_record state = stream_take(&clipper->states);
    struct bursts *bursts = &clipper->bursts;

    if (!windows_meet(clipper->windows, state.time, state.value)) {
        return;
    }
    state.time = larger(state.time, clipper->window.start);
    state.value = smaller(state.value, clipper->window.end);
    record_writer_add_state(clipper->writer, &state);

    if (state.time > bursts->latest_start) {
        *bursts = (struct bursts){state.time, bursts->end, bursts->end};
    }
    bursts->end = larger(bursts->end, state.value);
}

/* A message may end after the last state or event, and a cut that goes to the end leaves it so. */
static void write_message(struct clipper *clipper)
{
    struct whole_message message = *(const struct whole_message *)clipper->messages.span.records;
    uint64_t end = clipper->ends_with_trace ? NEVER : clipper->window.end;

    stream_advance(&clipper->messages, 1);
    if (windows_hold(clipper->windows, message.logical_send)) {
        message.physical_send = clamp(message.physical_send, clipper->window.start, end);
        message.logical_receive = clamp(message.logical_receive, clipper->window.start, end);
        record_writer_add_message(clipper->writer, &message);
    }
}

/* At one time, states come first, then events, and then messages. Returns false if neither a state
 * nor a message comes before the events at `time`.
 */
static inline bool write_one_before_events_at(struct clipper *clipper, uint64_t time)
{
    if (clipper->states.time <= smaller(clipper->messages.time, time)) {
        write_state(clipper);
        return true;
    }
    if (clipper->messages.time < time) {
        write_message(clipper);
        return true;
    }
    return false;
}

static bool is_amount(const struct type_history *history)
{
    return history->role == ROLE_COUNTER || history->role == ROLE_STATISTIC;
}

/* The time over which a counter or a statistic has grown. That of the first has no length. */
static inline struct interval advance_amount(struct type_history *history, uint64_t time)
{
    if (!history->has_events) {
        history->since = time;
    } else if (history->role == ROLE_COUNTER || time > history->latest_time) {
        history->since = history->latest_time;
    }
    history->has_events = true;
    history->latest_time = time;
    return (struct interval){history->since, time};
}

static bool counts_a_burst(const struct clipper *clipper, struct interval span)
{
    const struct bursts *bursts = &clipper->bursts;

    return (span.end > bursts->latest_start ? bursts->end : bursts->earlier_end) > span.start;
}

/* A reading across the window's start is scaled, and one across its end also moves to the end. A
 * zero from later on is left out: it may open a counter that was not being read. Returns the
 * reading, its share in `clipper->share`, or NULL.
 */
static inline const struct whole_record *
clip_amount(struct clipper *clipper, struct type_history *history, const struct whole_record *event)
{
    struct interval span = advance_amount(history, event->time);
    struct interval window = clipper->window;
    bool is_first = span.start == span.end;

    if (UNLIKELY(span.start <= window.start || span.end > window.end)) {
        if (span.end <= window.end ? !windows_hold_end(clipper->windows, span.end)
                                   : span.start >= window.end || event->value == 0) {
            return NULL;
        }
        clipper->share = (struct whole_record){smaller(event->time, window.end),
                                               windows_share(clipper->windows, event->value, span),
                                               event->type, event->cpu};
        event = &clipper->share;
    }
    span = (struct interval){is_first ? window.start : span.start, event->time};
    return !clipper->keeps_only_bursts || counts_a_burst(clipper, span) ? event : NULL;
}

static void write_event(struct clipper *clipper, const struct whole_record *event)
{
    struct type_history *history = open_events_history(&clipper->open, event->type);

    if (is_amount(history)) {
        event = clip_amount(clipper, history, event);
    } else {
        open_events_take(&clipper->open, history, event);
    }
    if (event != NULL) {
        record_writer_add_events(clipper->writer, event, 1);
    }
}

static void pass_earlier_events(struct clipper *clipper)
{
    for (; clipper->events.time < clipper->window.start; stream_advance(&clipper->events, 1)) {
        const struct whole_record *event = stream_peek(&clipper->events);
        struct type_history *history = open_events_history(&clipper->open, event->type);

        if (is_amount(history)) {
            advance_amount(history, event->time);
        } else {
            open_events_take(&clipper->open, history, event);
        }
    }
}

static void write_start(struct clipper *clipper)
{
    while (clipper->events.time == clipper->window.start) {
        *(struct whole_record *)vector_extend(&clipper->moment, 1) = stream_take(&clipper->events);
    }
    open_events_reopen(&clipper->open, clipper->window.start, &clipper->moment);

    while (write_one_before_events_at(clipper, clipper->window.start)) {
    }
    for (size_t i = 0; i < clipper->moment.count; i++) {
        write_event(clipper, vector_at(&clipper->moment, i));
    }
    clipper->moment.count = 0;
}

/* Takes note of the next events before `limit` that the cut holds as they are, and counts them. */
static inline size_t pass_unchanged_events(struct clipper *clipper, uint64_t limit)
{
    const struct whole_record *events = stream_peek(&clipper->events);
    size_t most = smaller(clipper->events.span.count, MOST_EVENTS_AT_ONCE);
    uint64_t start = clipper->keeps_only_bursts ? NEVER : clipper->window.start;
    size_t count = 0;

    for (; count < most && events[count].time < limit; count++) {
        struct type_history *history = open_events_history(&clipper->open, events[count].type);

        if (history->role == ROLE_COUNTER && history->latest_time > start) {
            history->latest_time = events[count].time;
        } else if (!is_amount(history)) {
            open_events_take(&clipper->open, history, &events[count]);
        } else {
            break;
        }
    }
    return count;
}

/* Writes one record or a few. Returns false if none is left before the events at the end. */
static inline bool write_inside(struct clipper *clipper)
{
    uint64_t after_end = clipper->window.end + clipper->ends_with_trace;

    if (write_one_before_events_at(clipper, smaller(clipper->events.time, clipper->window.end))) {
        return true;
    }
    if (clipper->events.time >= after_end) {
        return false;
    }

    uint64_t next_other = smaller(clipper->states.time, saturating_add(clipper->messages.time, 1));
    size_t count = pass_unchanged_events(clipper, smaller(next_other, after_end));

    if (count > 0) {
        record_writer_add_events(clipper->writer, stream_peek(&clipper->events), count);
    } else {
        write_event(clipper, stream_peek(&clipper->events));
    }
    stream_advance(&clipper->events, larger(count, 1));
    return true;
}

static int compare_types(const void *left, const void *right)
{
    const struct opening *a = left;
    const struct opening *b = right;

    return a->event.type != b->event.type ? THREE_WAY(a->event.type, b->event.type)
                                          : THREE_WAY(a->order, b->order);
}

/* The readings are written by type, because the filter gives those of a moment in no set order. */
static void write_last_readings(struct clipper *clipper)
{
    struct vector readings = VECTOR_OF(struct opening);

    while (clipper->events.time != NEVER) {
        struct whole_record event = stream_take(&clipper->events);
        struct type_history *history = open_events_history(&clipper->open, event.type);
        const struct whole_record *reading =
            is_amount(history) ? clip_amount(clipper, history, &event) : NULL;

        history->ends_later |= !history->is_past_end && event.value == 0;
        history->is_past_end = true;
        if (reading != NULL) {
            vector_append(&readings, &(struct opening){*reading, readings.count}, 1);
        }
    }
    vector_sort(&readings, compare_types);
    for (size_t i = 0; i < readings.count; i++) {
        record_writer_add_events(clipper->writer,
                                 &((struct opening *)vector_at(&readings, i))->event, 1);
    }
    vector_free(&readings);
}

static void write_end(struct clipper *clipper)
{
    write_last_readings(clipper);
    open_events_close(&clipper->open, clipper->window.end, &clipper->moment);
    record_writer_add_events(clipper->writer, clipper->moment.items, clipper->moment.count);
}

struct clipper *clipper_create(const struct clip_setup *setup, uint32_t rank, uint32_t thread)
{
    struct clipper *clipper = allocate(1, sizeof *clipper);

    *clipper = (struct clipper){
        .windows = setup->windows,
        .writer = record_writer_create(setup->excerpt, rank, thread),
        .window = setup->windows->hull,
        .ends_with_trace = setup->windows->hull.end == setup->windows->duration,
        .keeps_only_bursts = setup->excerpt->keeps_only_bursts,
        .states = stream_open(setup, LANE_WHOLE_STATES),
        .events = stream_open(setup, LANE_WHOLE_EVENTS),
        .messages = stream_open(setup, LANE_WHOLE_MESSAGES),
        .open = open_events_make(setup->excerpt->meanings),
        .moment = VECTOR_OF(struct whole_record),
    };
    pass_earlier_events(clipper);
    write_start(clipper);
    return clipper;
}

void clipper_destroy(struct clipper *clipper)
{
    record_writer_destroy(clipper->writer);
    cursor_close(&clipper->states.cursor);
    cursor_close(&clipper->events.cursor);
    cursor_close(&clipper->messages.cursor);
    open_events_free(&clipper->open);
    vector_free(&clipper->moment);
    free(clipper);
}

struct timed_lines clipper_next_lines(void *context)
{
    struct clipper *clipper = context;

    record_writer_drop_taken(clipper->writer);
    while (!clipper->has_ended && record_writer_size(clipper->writer) < ENOUGH_BYTES) {
        clipper->has_ended = !write_inside(clipper);
        if (clipper->has_ended && !clipper->ends_with_trace) {
            write_end(clipper);
        }
    }
    while (clipper->has_ended && clipper->messages.time != NEVER) {
        write_message(clipper);
    }
    return record_writer_take(clipper->writer, clipper->has_ended);
}
