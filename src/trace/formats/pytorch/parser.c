#include "trace/formats/pytorch/parser.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/packing.h"
#include "base/text.h"
#include "input/source.h"
#include "trace/formats/pytorch/rows.h"

enum loss {
    LOSS_BAD_EVENT,
    LOSS_BACKWARD_EVENT,
    LOSS_UNKNOWN_EVENT,
    LOSS_COUNT,
};

static const struct {
    const char *kind;
    const char *message;
} LOSSES[LOSS_COUNT] = {
    [LOSS_BAD_EVENT] = {"bad_line", "a damaged event was skipped"},
    [LOSS_BACKWARD_EVENT] = {"backward_state", "an event that ends before it begins is dropped"},
    [LOSS_UNKNOWN_EVENT] = {"unknown_category", "an event of an unknown category was passed over"},
};

struct file_parser {
    const struct trace_source *source;
    const char *path;
    uint64_t order;
    struct parsed_files *parsed;

    struct json_stream stream;
    bool is_open;
    bool is_in_events;
    bool is_pytorch; /* something has shown that it is */
    bool has_events;
    struct chrome_event event;
    uint64_t event_count;

    struct rank_file file;
    struct rows rows;
    struct vector host;
    struct {
        uint64_t count;
        char *first_place;
    } losses[LOSS_COUNT];
};

struct file_parser *file_parser_create(const struct trace_source *source, const char *path,
                                       uint64_t order, struct parsed_files *parsed)
{
    struct file_parser *parser = allocate(1, sizeof *parser);

    parser->source = source;
    parser->path = path;
    parser->order = order;
    parser->parsed = parsed;
    parser->event = chrome_event_make();
    parser->file = (struct rank_file){
        .rank = -1,
        .base_time = -1,
        .first = UINT64_MAX,
        .spool_begin = spool_size(source->spool),
    };
    parser->rows = rows_make();
    parser->host = VECTOR_OF(char);
    return parser;
}

void file_parser_destroy(struct file_parser *parser)
{
    if (parser == NULL) {
        return;
    }
    json_stream_free(&parser->stream);
    chrome_event_free(&parser->event);
    rows_free(&parser->rows);
    vector_free(&parser->host);
    for (size_t loss = 0; loss < LOSS_COUNT; loss++) {
        free(parser->losses[loss].first_place);
    }
    free(parser);
}

uint64_t file_parser_position(const struct file_parser *parser)
{
    return parser->stream.source != NULL ? source_position(parser->stream.source) : 0;
}

/* Events */

/* Many files are a single line, so a place names the event too. */
static char *describe_place(const struct file_parser *parser)
{
    return format_text("%s:%" PRIu64 ": event %" PRIu64, parser->path, parser->stream.line,
                       parser->event_count);
}

static void count_loss(struct file_parser *parser, enum loss loss)
{
    if (parser->losses[loss].count++ == 0) {
        parser->losses[loss].first_place = describe_place(parser);
    }
}

static bool reject_event(struct file_parser *parser, const char *fault, struct error *error)
{
    if (parser->source->skips_bad_lines) {
        count_loss(parser, LOSS_BAD_EVENT);
        return true;
    }

    char *place = describe_place(parser);
    error_set(error, "%s %s; --skip-bad-lines passes over it", place, fault);
    free(place);
    return false;
}

static struct row_key row_of(const struct chrome_event *event)
{
    if (event->category->kind != SPAN_KERNEL && event->category->kind != SPAN_COPY) {
        return (struct row_key){THREAD_CPU, event->process, event->thread};
    }
    return (struct row_key){THREAD_STREAM,
                            event->device != NO_NUMBER ? event->device : event->process,
                            event->stream != NO_NUMBER ? event->stream : event->thread};
}

/* What is wrong with an event that should be a span, or NULL. */
static const char *fault_of(const struct chrome_event *event, const struct row_key *row)
{
    if (!event->has_name) {
        return "has no \"name\"";
    }
    if (event->start < 0) {
        return "has no \"ts\" from 0 to 2^63 ns";
    }
    if (event->length == NO_NUMBER || event->length > INT64_MAX - event->start) {
        return "has no \"dur\" that ends before 2^63 ns";
    }
    if (row->process == NO_NUMBER || row->thread == NO_NUMBER) {
        return "has no \"pid\" or no \"tid\"";
    }
    if (row->kind == THREAD_STREAM && (row->process < 0 || row->process > INT32_MAX)) {
        return "has no \"device\"";
    }
    return NULL;
}

static bool take_span(struct file_parser *parser, struct error *error)
{
    struct chrome_event *event = &parser->event;
    struct row_key row = row_of(event);
    const char *fault = fault_of(event, &row);

    if (fault != NULL) {
        return reject_event(parser, fault, error);
    }
    if (event->length < 0) {
        count_loss(parser, LOSS_BACKWARD_EVENT);
        return true;
    }

    const char *name = text_string(&event->name);
    bool is_step = row.kind == THREAD_CPU && name[0] == 'P' && text_starts_with(name, STEP_PREFIX);
    struct timed_span span = {
        .start = (uint64_t)event->start,
        .end = (uint64_t)(event->start + event->length),
        .bytes = event->bytes > 0 ? (uint64_t)event->bytes : 0,
        .name = string_set_intern(&parser->parsed->names, name, event->name.count),
        .kind = (uint16_t)(is_step ? SPAN_STEP : event->category->kind),
    };
    if (!rows_enter(&parser->rows, &row, is_step, &span.row)) {
        return JSON_STREAM_FAIL(&parser->stream, error,
                                "has more threads and streams than the limit of %d", MOST_ROWS);
    }
    span_writer_add(&parser->parsed->spans, &span);
    parser->file.first = smaller(parser->file.first, span.start);
    parser->file.last = larger(parser->file.last, span.end);
    parser->file.step_count += is_step;
    return true;
}

static bool take_event(struct file_parser *parser, struct error *error)
{
    struct chrome_event *event = &parser->event;

    if (event->phase == '\0') {
        return reject_event(parser, "has no \"ph\"", error);
    }
    if (event->phase == 'M' && event->has_name &&
        strcmp(text_string(&event->name), "thread_name") == 0) {
        rows_note_title(&parser->rows, event);
    }
    if (event->phase != 'X') {
        return true;
    }
    if (event->category == NULL) {
        count_loss(parser, LOSS_UNKNOWN_EVENT);
        return true;
    }
    parser->is_pytorch |= event->category->is_telltale;
    return event->category->is_skipped || take_span(parser, error);
}

static bool read_event(struct file_parser *parser, struct error *error)
{
    struct json_stream *stream = &parser->stream;
    struct json_item item;

    if (!json_stream_next(stream, &item, error)) {
        return false;
    }
    if (item.kind == JSON_END) {
        parser->is_in_events = false;
        return true;
    }

    bool is_object = item.kind == JSON_OBJECT;
    if (is_object ? !chrome_event_read(&parser->event, stream, error)
                  : !json_stream_skip(stream, &item, error)) {
        return false;
    }
    parser->event_count++;
    return is_object ? take_event(parser, error) : reject_event(parser, "is no object", error);
}

/* The members around the events */

/* A number that nothing follows may have lost digits. The next item then fails. */
static bool may_be_cut(const struct json_stream *stream)
{
    return *stream->next == '\0';
}

static bool read_rank(struct file_parser *parser, struct error *error)
{
    struct json_stream *stream = &parser->stream;
    struct json_item item;

    while (json_stream_next(stream, &item, error)) {
        if (item.kind == JSON_END) {
            return true;
        }
        if (IS_MEMBER(&item, "rank") && item.kind != JSON_NULL && !may_be_cut(stream)) {
            int64_t rank = number_of(&item, 0);

            if (rank == NO_NUMBER || rank >= MOST_PYTORCH_RANKS) {
                return JSON_STREAM_FAIL(stream, error, "the rank is no number below %d",
                                        MOST_PYTORCH_RANKS);
            }
            parser->file.rank = rank;
        }
        if (!json_stream_skip(stream, &item, error)) {
            return false;
        }
    }
    return false;
}

static bool read_member(struct file_parser *parser, struct error *error)
{
    struct json_stream *stream = &parser->stream;
    struct json_item item;

    if (!json_stream_next(stream, &item, error)) {
        return false;
    }
    if (item.kind == JSON_END) {
        return json_stream_finish(stream, error);
    }
    if (IS_MEMBER(&item, "traceEvents") && item.kind == JSON_ARRAY) {
        parser->is_in_events = true;
        parser->has_events = true;
        return true;
    }
    if (IS_MEMBER(&item, "distributedInfo") && item.kind == JSON_OBJECT) {
        parser->is_pytorch = true;
        return read_rank(parser, error);
    }

    if (IS_MEMBER(&item, "schemaVersion")) {
        parser->is_pytorch |= item.kind == JSON_NUMBER; /* other producers' is text */
    } else if (IS_MEMBER(&item, "host_name") && item.kind == JSON_STRING) {
        parser->host.count = 0;
        text_append(&parser->host, item.text);
    } else if (IS_MEMBER(&item, "baseTimeNanoseconds") && !may_be_cut(stream)) {
        parser->file.base_time = number_of(&item, 0);
        if (parser->file.base_time < 0) {
            return JSON_STREAM_FAIL(stream, error, "%s",
                                    "\"baseTimeNanoseconds\" is no number from 0 to 2^63");
        }
    }
    return json_stream_skip(stream, &item, error);
}

/* The file */

static bool refuse_foreign(const struct file_parser *parser, struct error *error)
{
    return FAIL(error,
                "%s: is a Chrome trace from another producer than PyTorch's torch.profiler, "
                "whose traces are the only ones of this kind that can be read",
                parser->path);
}

static bool open_file(struct file_parser *parser, struct error *error)
{
    struct json_item item;

    parser->is_open = true;
    return json_stream_open(&parser->stream, parser->path, error) &&
           json_stream_next(&parser->stream, &item, error) &&
           (item.kind == JSON_OBJECT || refuse_foreign(parser, error));
}

static void warn(const struct file_parser *parser, const char *kind, const char *message,
                 const char *place, uint64_t count)
{
    warnings_add(parser->source->warnings,
                 (struct warning){kind, message, place, parser->order, count});
}

/* Nothing after a fault in the syntax can be read, since no later event can be told for one. */
static bool stop_at_fault(struct file_parser *parser, struct error *error)
{
    if (!parser->stream.is_malformed) {
        return false;
    }

    char *place =
        format_text("%s (after %" PRIu64 " events, at byte %" PRIu64 " of the text)", error->text,
                    parser->event_count, json_stream_offset(&parser->stream));
    if (parser->source->skips_bad_lines) {
        warn(parser, "incomplete_file",
             "a file was read only up to a cut or a fault, so its rank's times are too low, most "
             "of all its GPU's, whose events come last",
             place, 1);
        parser->file.is_incomplete = true;
    } else {
        error_set(error, "%s; --skip-bad-lines reads it up to there", place);
    }
    free(place);
    return parser->file.is_incomplete;
}

static bool end_file(struct file_parser *parser, struct error *error)
{
    struct parsed_files *parsed = parser->parsed;
    struct rank_file *file = &parser->file;

    if (!parser->is_pytorch && (!file->is_incomplete || parser->event_count > 0)) {
        return refuse_foreign(parser, error);
    }
    if (!parser->has_events && !file->is_incomplete) {
        return FAIL(error, "%s: has no array \"traceEvents\"", parser->path);
    }

    span_writer_flush(&parsed->spans);
    file->spool_end = spool_size(parser->source->spool);
    file->row_count = (uint32_t)parser->rows.used.entries.count;
    vector_append(&parsed->files.files, file, 1);
    pack_text(&parsed->files.texts, text_string(&parser->host));
    rows_list(&parser->rows, &parser->event, &parsed->files);
    parsed->event_count += parser->event_count;

    for (size_t loss = 0; loss < LOSS_COUNT; loss++) {
        warn(parser, LOSSES[loss].kind, LOSSES[loss].message, parser->losses[loss].first_place,
             parser->losses[loss].count);
    }
    warn(parser, "empty_rank", "a file has no operator, call or kernel, so its rank is left out",
         parser->path, file->row_count == 0);
    return true;
}

enum read_status file_parser_read(struct file_parser *parser, size_t size, struct error *error)
{
    struct json_stream *stream = &parser->stream;
    bool ok = parser->is_open || open_file(parser, error);
    uint64_t pause = json_stream_offset(stream) + size;

    while (ok && stream->depth > 0) {
        if (json_stream_offset(stream) >= pause) {
            return READ_MORE;
        }
        ok = parser->is_in_events ? read_event(parser, error) : read_member(parser, error);
    }
    return (ok || stop_at_fault(parser, error)) && end_file(parser, error) ? READ_ENDED
                                                                           : READ_FAILED;
}
