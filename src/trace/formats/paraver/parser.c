#include "trace/formats/paraver/parser.h"

#include <strings.h>

#include "base/memory.h"
#include "base/units.h"
#include "trace/formats/paraver/notes.h"

struct parser *parser_create(const struct trace_header *header, bool skips_bad_lines)
{
    struct parser *parser = allocate(1, sizeof *parser);
    vector_scanner *scanners[MOST_SCANNERS];

    parser->rules = line_rules_make(header, skips_bad_lines);
    scanners_for_this_processor(scanners);
    parser->scan = scanners[0];
    parser->notes = VECTOR_OF(char);
    parser->fields = VECTOR_OF(uint64_t);
    parser->skimmer = skimmer_create(&parser->rules);
    parser->needed = VECTOR_OF(struct needed_lines);
    return parser;
}

void parser_destroy(struct parser *parser)
{
    if (parser != NULL) {
        vector_free(&parser->notes);
        vector_free(&parser->fields);
        free(parser->skimmer);
        vector_free(&parser->needed);
        free(parser);
    }
}

void parser_begin_stretch(struct parser *parser, uint64_t sequence)
{
    parser->place = (struct line_place){sequence, 0};
}

static void warn(struct parser *parser, enum line_warning warning)
{
    if (parser->warned[warning].count++ == 0) {
        parser->warned[warning].first = parser->place;
    }
}

/* Whether parsing goes on after the last line read. */
static bool accept_outcome(struct parser *parser, enum line_outcome outcome)
{
    static const enum line_warning warnings[] = {
        [LINE_BAD] = WARNING_BAD_LINE,
        [LINE_BACKWARD_STATE] = WARNING_BACKWARD_STATE,
        [LINE_OPEN_STATE] = WARNING_OPEN_STATE,
        [LINE_STREAM_LINK] = WARNING_STREAM_LINK,
        [LINE_OBSOLETE] = WARNING_OBSOLETE_RECORD,
    };

    if (outcome != LINE_RECORDED) {
        warn(parser, warnings[outcome]);
    }
    return outcome != LINE_BAD || parser->rules.skips_bad_lines;
}

static bool take_scanned_lines(struct parser *parser, struct recorder *recorder,
                               struct error *error)
{
    for (size_t next = 0; next < parser->scanned.line_count;) {
        size_t first = next;
        enum line_outcome outcome =
            record_lines(&parser->rules, recorder, &parser->scanned, &next, error);

        parser->place.line += next - first;
        if (!accept_outcome(parser, outcome)) {
            return false;
        }
    }
    return true;
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\r';
}

static enum line_outcome take_note(struct parser *parser, const char *line, size_t length,
                                   struct error *error)
{
    static const char header[] = "#Paraver (";
    bool is_first_line = parser->place.sequence == 0 && parser->place.line == 1;

    if (!is_first_line && length >= strlen(header) &&
        strncasecmp(line, header, strlen(header)) == 0) {
        warn(parser, WARNING_SECOND_HEADER);
    }
    return notes_pack_line(line, length, parser->place.sequence, &parser->notes, error)
               ? LINE_RECORDED
               : LINE_BAD;
}

static enum line_outcome take_any_line(struct parser *parser, struct recorder *recorder,
                                       const char *line, size_t length, bool lacks_line_end,
                                       struct error *error)
{
    for (; length > 0 && is_blank(line[0]); length--) {
        line++;
    }
    while (length > 0 && is_blank(line[length - 1])) {
        length--;
    }
    if (length == 0) {
        return LINE_RECORDED;
    }

    enum line_outcome outcome = LINE_BAD;
    if (notes_owns_line(line, length)) {
        outcome = take_note(parser, line, length, error);
    } else if (scan_line(line, length, &parser->fields, error)) {
        outcome = record_line(&parser->rules, recorder, parser->fields.items, parser->fields.count,
                              error);
    }

    if (lacks_line_end && outcome == LINE_BAD) {
        error_set(error, "the file is cut short in this line: %s", error->text);
    } else if (lacks_line_end && line[0] != '#') {
        warn(parser, WARNING_NO_LINE_END);
    }
    return outcome;
}

static bool take_lines(struct parser *parser, struct recorder *recorder, const char *next,
                       const char *end, struct error *error)
{
    while (next < end) {
        if (parser->scan != NULL) {
            parser->scan(next, (size_t)(end - next), &parser->scanned);
            next += parser->scanned.size;
            if (!take_scanned_lines(parser, recorder, error)) {
                return false;
            }
            if (parser->scanned.line_count > 0) {
                continue;
            }
        }

        size_t length = (size_t)((const char *)memchr(next, '\n', (size_t)(end - next)) - next);
        parser->place.line++;
        if (!accept_outcome(parser, take_any_line(parser, recorder, next, length, false, error))) {
            return false;
        }
        next += length + 1;
    }
    return true;
}

static bool take_needed_lines(struct parser *parser, struct recorder *recorder,
                              const struct line_block *block, struct error *error)
{
    uint64_t earlier_lines = parser->place.line;

    skimmer_skim(parser->skimmer, recorder, block->text, block->size, &parser->needed);
    for (size_t i = 0; i < parser->needed.count; i++) {
        const struct needed_lines *lines = vector_at(&parser->needed, i);

        parser->place.line = earlier_lines + lines->earlier_lines;
        if (!take_lines(parser, recorder, block->text + lines->start, block->text + lines->end,
                        error)) {
            return false;
        }
    }
    return true;
}

bool parser_take(struct parser *parser, struct recorder *recorder, const struct line_block *block,
                 struct error *error)
{
    if (block->is_too_long) {
        parser->place.line++;
        error_set(error, "the line is longer than the limit of %s", human_size(LONGEST_LINE).text);
        return accept_outcome(parser, LINE_BAD);
    }
    if (block->lacks_line_end) {
        parser->place.line++;
        return accept_outcome(
            parser, take_any_line(parser, recorder, block->text, block->size - 1, true, error));
    }
    if (recorder->settings.filter != NULL && parser->skimmer != NULL) {
        return take_needed_lines(parser, recorder, block, error);
    }
    return take_lines(parser, recorder, block->text, block->text + block->size, error);
}
