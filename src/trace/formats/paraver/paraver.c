#include "trace/formats/paraver/paraver.h"

#include <inttypes.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"
#include "input/ranges.h"
#include "trace/formats/paraver/feed.h"
#include "trace/formats/paraver/header_line.h"
#include "trace/formats/paraver/line_numbers.h"
#include "trace/formats/paraver/notes.h"
#include "trace/formats/paraver/pcf.h"
#include "trace/formats/paraver/row.h"
#include "trace/formats/paraver/side_file.h"
#include "trace/records/streams.h"

enum {
    PEEK_SIZE = 64,
    HEADER_READ_SIZE = 1 << 16,
};

struct reader {
    struct trace_source source;

    /* What worker 0 read for the plan. */
    struct vector header_line;
    struct side_file pcf;
    struct side_file row;

    struct byte_range range;
    bool is_stream; /* gzip that cannot be cut: worker 0 reads it all */

    struct parser *parser;
    struct feed feed;
    struct vector stretches; /* of struct line_place: the last line of each */
    uint64_t line_count;
};

static bool recognise(const char *path)
{
    static const char mark[] = "#Paraver";
    struct vector start = VECTOR_OF(char);
    struct error ignored;
    bool found =
        has_trace_extension(path) || (source_peek(path, PEEK_SIZE, &start, &ignored) &&
                                      strncasecmp(text_string(&start), mark, strlen(mark)) == 0);

    vector_free(&start);
    return found;
}

static void *create(const struct trace_source *source)
{
    struct reader *reader = allocate(1, sizeof *reader);

    reader->source = *source;
    reader->header_line = VECTOR_OF(char);
    reader->pcf.text = VECTOR_OF(char);
    reader->row.text = VECTOR_OF(char);
    reader->stretches = VECTOR_OF(struct line_place);
    return reader;
}

static void destroy(void *state)
{
    struct reader *reader = state;

    feed_close(&reader->feed);
    parser_destroy(reader->parser);
    vector_free(&reader->header_line);
    side_file_free(&reader->pcf);
    side_file_free(&reader->row);
    vector_free(&reader->stretches);
    free(reader);
}

static bool read_first_line(const char *path, uint64_t size, struct vector *line,
                            struct error *error)
{
    struct lines *lines = lines_open(path, (struct byte_range){0, size}, error);
    struct line_block block;
    bool ok = lines != NULL && lines_next(lines, HEADER_READ_SIZE, &block, error) &&
              (block.size > 0 || FAIL(error, "%s: the file is empty", path));

    if (ok) {
        vector_append(line, block.text,
                      (size_t)((char *)memchr(block.text, '\n', block.size) - block.text));
    }
    lines_close(lines);
    return ok;
}

static bool add_side_file(const char *trace_path, const char *extension, struct side_file *file,
                          struct vector *files, struct error *error)
{
    bool ok = side_file_load(file, trace_path, extension, error);

    if (file->path != NULL) {
        vector_append(files, &(struct trace_file){file->path, extension, file->size}, 1);
    }
    return ok;
}

/* On worker 0. */
static bool cut_and_load(struct reader *reader, struct vector *ranges, struct vector *files,
                         struct error *error)
{
    const char *path = reader->source.path;

    vector_resize(ranges, (size_t)team_size(reader->source.team));
    if (!ranges_cut(path, ranges->count, ranges->items, &reader->is_stream, error)) {
        return false;
    }

    uint64_t size = ((const struct byte_range *)vector_last(ranges))->end;
    vector_append(files, &(struct trace_file){path, "paraver", size}, 1);
    return read_first_line(path, size, &reader->header_line, error) &&
           add_side_file(path, "pcf", &reader->pcf, files, error) &&
           add_side_file(path, "row", &reader->row, files, error);
}

static bool plan(void *state, struct trace_shares *shares, struct error *error)
{
    struct reader *reader = state;
    struct team *team = reader->source.team;
    struct vector ranges = VECTOR_OF(struct byte_range);
    bool ok = team_agree(
        team, !team_leads(team) || cut_and_load(reader, &ranges, &shares->files, error), error);

    if (ok) {
        team_broadcast(team, &ranges);
        reader->is_stream = team_combine_one(team, TEAM_MAX, reader->is_stream) != 0;
        reader->range = *(struct byte_range *)vector_at(&ranges, (size_t)team_worker(team));

        vector_append(&shares->ranges, &(struct trace_range){0, reader->range}, 1);
        shares->total_size = ((const struct byte_range *)vector_last(&ranges))->end;
        shares->most_readers = reader->is_stream ? 1 + MOST_PARSERS : 0;
    }
    vector_free(&ranges);
    return ok;
}

/* On worker 0. */
static void warn_of_guesses(const struct reader *reader, const struct trace *trace,
                            struct unread_lines unread)
{
    struct warnings *warnings = reader->source.warnings;
    const char *path = reader->source.path;
    const struct warning guesses[] = {
        {"unknown_time_unit", "the header's time unit is unknown, and is taken as microseconds",
         path, 0, trace->header.has_unknown_unit},
        {"no_labels",
         "its .pcf is missing or empty, so states, calls and functions are mere numbers", path, 0,
         reader->pcf.text.count == 0},
        {"no_thread_names",
         "no .row names its threads, so the streams of its GPUs are taken for threads of the host",
         path, 0, trace->names.threads.count == 0 && streams_are_expected(&trace->labels)},
    };

    for (size_t i = 0; i < COUNT_OF(guesses); i++) {
        warnings_add(warnings, guesses[i]);
    }
    if (unread.count > 0) {
        char *place = format_text("%s:%" PRIu64, reader->pcf.path, unread.first);
        warnings_add(warnings,
                     (struct warning){"bad_label", "a line that is not a label was passed over",
                                      place, 0, unread.count});
        free(place);
    }
}

static bool describe(void *state, struct trace *trace, struct error *error)
{
    struct reader *reader = state;
    struct team *team = reader->source.team;

    team_broadcast(team, &reader->header_line);
    if (!header_line_parse(&trace->header, text_string(&reader->header_line), error)) {
        return FAIL(error, "%s:1: %s", reader->source.path, error->text);
    }
    team_broadcast(team, &reader->pcf.text);

    struct unread_lines unread = pcf_parse(text_string(&reader->pcf.text), &trace->labels);
    if (team_leads(team)) {
        row_parse(text_string(&reader->row.text), &trace->names);
        streams_mark(&trace->header, &trace->names);
        warn_of_guesses(reader, trace, unread);
    }
    team_broadcast(team, &trace->header.roles);
    vector_free(&reader->header_line);
    vector_free(&reader->pcf.text);
    vector_free(&reader->row.text);

    reader->parser = parser_create(&trace->header, reader->source.skips_bad_lines);
    feed_open(&reader->feed, &reader->source, reader->range, reader->is_stream, reader->parser);
    return true;
}

static struct read_progress read_round(void *state, struct recorder *recorder,
                                       struct round_limits limits)
{
    static const enum read_status statuses[] = {
        [FEED_MORE] = READ_MORE,
        [FEED_ENDED] = READ_ENDED,
        [FEED_BAD_LINE] = READ_FAILED,
        [FEED_UNREADABLE] = READ_FAILED,
    };
    struct reader *reader = state;
    struct line_place before = reader->parser->place;

    feed_round(&reader->feed, recorder, limits);

    struct line_place after = reader->parser->place;
    if (after.line > 0 && (after.sequence != before.sequence || before.line == 0)) {
        vector_append(&reader->stretches, &after, 1);
        reader->line_count += after.line;
    }

    enum read_status status = statuses[reader->feed.status];
    return (struct read_progress){
        .status = status,
        .sequence = status == READ_FAILED ? reader->feed.error.order : after.sequence,
        .records = reader->line_count,
        .bytes = feed_bytes_read(&reader->feed),
    };
}

static bool agree_on_outcome(const struct reader *reader, struct error *error)
{
    const struct feed *feed = &reader->feed;
    bool has_bad_line = feed->status == FEED_BAD_LINE;
    uint64_t line = earliest_line(reader->source.team, &reader->stretches,
                                  has_bad_line ? &reader->parser->place : NULL);

    *error = feed->error;
    if (has_bad_line) {
        error_set(error, "%s:%" PRIu64 ": %s", reader->source.path, line, feed->error.text);
        error->order = feed->error.order;
    }
    return team_agree(reader->source.team, feed->status == FEED_ENDED, error);
}

static bool finish(void *state, struct trace *trace, struct error *error)
{
    struct reader *reader = state;

    if (!agree_on_outcome(reader, error)) {
        return false;
    }
    warn_of_lines(&reader->source, &reader->stretches, reader->parser);
    team_gather(reader->source.team, &reader->parser->notes);
    if (team_leads(reader->source.team)) {
        notes_unpack(&reader->parser->notes, trace);
    }

    uint64_t offset = 0;
    for (size_t i = 0; i < trace->cuts.count; i++) {
        offset = saturating_add(offset, ((const struct cut *)vector_at(&trace->cuts, i))->offset);
    }
    trace->cut_offset = team_combine_one(reader->source.team, TEAM_MAX, offset);
    return true;
}

const struct trace_format paraver_format = {
    .recognise = recognise,
    .create = create,
    .plan = plan,
    .describe = describe,
    .read_round = read_round,
    .finish = finish,
    .destroy = destroy,
};
