#include "trace/formats/paraver/record_lines.h"

#include <inttypes.h>

#include "trace/formats/paraver/record_fields.h"
#include "trace/records/gpu_recorder.h"

struct line_rules line_rules_make(const struct trace_header *header, bool skips_bad_lines)
{
    return (struct line_rules){
        .unit_ns = header->unit_ns,
        .time_limit = INT64_MAX / header->unit_ns,
        .first_application_size = header_application(header, 0)->rank_count,
        .skips_bad_lines = skips_bad_lines,
    };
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
static inline bool find_object(const struct line_rules *rules, struct recorder *recorder,
                               const uint64_t *fields, struct location *object, struct error *error)
{
    uint64_t application = fields[1] - 1;
    uint64_t rank = fields[2] - 1;
    uint64_t thread = fields[3] - 1;
    bool is_usual = application == 0 && rank < rules->first_application_size;

    if ((UNLIKELY(!is_usual) && !find_rank(recorder->settings.header, application, &rank)) ||
        UNLIKELY(fields[0] > INT32_MAX || thread >= recorder->ranks[rank].thread_count)) {
        (void)fail_object(fields, error);
        return false;
    }
    *object = recorder_locate(recorder, (uint32_t)rank, (uint32_t)thread, (uint32_t)fields[0]);
    return true;
}

bool line_has_object(const struct line_rules *rules, struct recorder *recorder,
                     const uint64_t *fields)
{
    struct location object;
    struct error ignored;

    return find_object(rules, recorder, fields, &object, &ignored);
}

static inline bool read_time(const struct line_rules *rules, const uint64_t *fields,
                             enum field field, uint64_t *time, struct error *error)
{
    *time = fields[field] * rules->unit_ns;
    return !UNLIKELY(fields[field] > rules->time_limit) ||
           FAIL(error, "the time in field %d is negative, or too large: the limit is 2^63 ns",
                field + 1);
}

static inline enum line_outcome take_state(const struct line_rules *rules,
                                           struct recorder *recorder, const uint64_t *fields,
                                           size_t count, struct error *error)
{
    struct location object;
    uint64_t begin = 0;
    uint64_t end = OPEN_END;

    if (UNLIKELY(count != STATE_FIELDS)) {
        error_set(error, "a state record has %d fields, not %zu", STATE_FIELDS, count);
        return LINE_BAD;
    }
    if (!find_object(rules, recorder, fields + FIELD_OBJECT, &object, error) ||
        !read_time(rules, fields, FIELD_TIME, &begin, error) ||
        (fields[FIELD_END] != OPEN_END && !read_time(rules, fields, FIELD_END, &end, error))) {
        return LINE_BAD;
    }
    if (UNLIKELY(fields[FIELD_STATE] > UINT32_MAX)) {
        error_set(error, "the state is negative, or too large for 32 bits");
        return LINE_BAD;
    }
    if (UNLIKELY(end < begin)) {
        return LINE_BACKWARD_STATE;
    }

    recorder_add_state(recorder, &object,
                       (struct state){begin, end, (uint32_t)fields[FIELD_STATE]});
    return UNLIKELY(end == OPEN_END) ? LINE_OPEN_STATE : LINE_RECORDED;
}

static bool check_types(const uint64_t *fields, size_t count, struct error *error)
{
    for (size_t i = FIELD_PAIRS; i < count; i += 2) {
        if (fields[i] > UINT32_MAX) {
            return FAIL(error, "the event type %" PRId64 " is negative, or too large for 32 bits",
                        (int64_t)fields[i]);
        }
    }
    return true;
}

static inline bool take_events(const struct line_rules *rules, struct recorder *recorder,
                               const uint64_t *fields, size_t count, struct error *error)
{
    struct location object;
    uint64_t time = 0;

    if (UNLIKELY(!is_event_field_count(count))) {
        return FAIL(
            error, "an event record has %d fields and then pairs of type and value, not %zu fields",
            FIELD_PAIRS, count);
    }
    if (!find_object(rules, recorder, fields + FIELD_OBJECT, &object, error) ||
        !read_time(rules, fields, FIELD_TIME, &time, error)) {
        return false;
    }
    if (UNLIKELY(rules->skips_bad_lines) && !check_types(fields, count, error)) {
        return false;
    }
    return recorder_add_events(recorder, &object, time, fields + FIELD_PAIRS, fields + count) ||
           check_types(fields, count, error);
}

/* A kernel's launch or a copy, which tracers draw as they do messages. */
static bool is_stream_link(const struct trace_header *header, const struct message *message)
{
    return message->sender.rank == message->receiver.rank &&
           (header_is_stream(header, message->sender.rank, message->sender.thread) ||
            header_is_stream(header, message->receiver.rank, message->receiver.thread));
}

static enum line_outcome take_message(const struct line_rules *rules, struct recorder *recorder,
                                      const uint64_t *fields, size_t count, struct error *error)
{
    struct message message;

    if (count != MESSAGE_FIELDS) {
        error_set(error, "a message record has %d fields, not %zu", MESSAGE_FIELDS, count);
        return LINE_BAD;
    }
    if (!find_object(rules, recorder, fields + FIELD_OBJECT, &message.sender, error) ||
        !find_object(rules, recorder, fields + FIELD_RECEIVER, &message.receiver, error) ||
        !read_time(rules, fields, FIELD_TIME, &message.logical_send, error) ||
        !read_time(rules, fields, FIELD_PHYSICAL_SEND, &message.physical_send, error) ||
        !read_time(rules, fields, FIELD_LOGICAL_RECEIVE, &message.logical_receive, error) ||
        !read_time(rules, fields, FIELD_PHYSICAL_RECEIVE, &message.physical_receive, error)) {
        return LINE_BAD;
    }
    message.size = fields[FIELD_SIZE];
    message.tag = fields[FIELD_TAG];

    if (is_stream_link(recorder->settings.header, &message)) {
        recorder_add_stream_arrow(recorder, &message);
        return LINE_STREAM_LINK;
    }
    recorder_add_message(recorder, &message);
    return LINE_RECORDED;
}

static inline enum line_outcome take_line(const struct line_rules *rules, struct recorder *recorder,
                                          const uint64_t *fields, size_t count, struct error *error)
{
    switch (fields[FIELD_KIND]) {
    case RECORD_STATE:
        return take_state(rules, recorder, fields, count, error);
    case RECORD_EVENT:
        return take_events(rules, recorder, fields, count, error) ? LINE_RECORDED : LINE_BAD;
    case RECORD_MESSAGE:
        return take_message(rules, recorder, fields, count, error);
    case RECORD_OBSOLETE:
        return LINE_OBSOLETE;
    default:
        error_set(error, "no kind of record begins with %" PRId64, (int64_t)fields[FIELD_KIND]);
        return LINE_BAD;
    }
}

enum line_outcome record_line(const struct line_rules *rules, struct recorder *recorder,
                              const uint64_t *fields, size_t count, struct error *error)
{
    return take_line(rules, recorder, fields, count, error);
}

/* Flattened, because a call for every line would cost as much as the line's own work. */
__attribute__((flatten)) enum line_outcome record_lines(const struct line_rules *rules,
                                                        struct recorder *recorder,
                                                        const struct scanned_lines *lines,
                                                        size_t *next, struct error *error)
{
    const struct line_rules own_rules = *rules; /* which no record can overwrite */
    const uint16_t *line_end = lines->line_ends + *next;
    const uint16_t *last_end = lines->line_ends + lines->line_count;
    const uint64_t *fields = lines->fields + (*next > 0 ? line_end[-1] : 0);
    enum line_outcome outcome = LINE_RECORDED;

    while (line_end < last_end) {
        const uint64_t *end = lines->fields + *line_end++;

        outcome = take_line(&own_rules, recorder, fields, (size_t)(end - fields), error);
        if (UNLIKELY(outcome != LINE_RECORDED)) {
            break;
        }
        fields = end;
    }
    *next = (size_t)(line_end - lines->line_ends);
    return outcome;
}
