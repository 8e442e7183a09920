#include "parsing.h"

#include "base/memory.h"
#include "base/text.h"
#include "trace/formats/paraver/header_line.h"

static void describe_records(struct lanes *lanes, struct vector *bytes)
{
    lanes_finish(lanes);
    vector_append(bytes, &lanes->latest_time, sizeof lanes->latest_time);
    for (size_t i = 0; i < lanes->groups.count; i++) {
        const struct group_lanes *group = vector_at(&lanes->groups, i);

        for (int lane = 0; lane < LANE_COUNT; lane++) {
            const struct lane_buffer *buffer = &group->buffers[lane];
            if (buffer->next != buffer->begin) {
                text_printf(bytes, "thread %u, lane %d: ", group->first_thread, lane);
                vector_append(bytes, buffer->begin, (size_t)(buffer->next - buffer->begin));
            }
        }
    }
}

/* Appends all that the parser found. */
static bool parse(const struct recorder_settings *settings, bool skips, vector_scanner *scanner,
                  const char *text, size_t size, struct vector *bytes)
{
    struct recorder *recorder = recorder_create(settings);
    struct parser *parser = parser_create(settings->header, skips);
    char *padded = allocate(LINES_MARGIN + size + LINES_MARGIN, 1);
    struct line_block block = {.text = padded + LINES_MARGIN, .size = size};
    struct error error;

    memcpy(block.text, text, size);
    parser->scan = scanner;
    parser_begin_stretch(parser, 1);
    bool ok = parser_take(parser, recorder, &block, &error);
    free(padded);

    text_append(bytes, ok ? "" : error.text);
    vector_append(bytes, &parser->place, sizeof parser->place);
    vector_append(bytes, parser->warned, sizeof parser->warned);
    vector_append(bytes, parser->notes.items, parser->notes.count);

    /* After an error, the records are never used. */
    if (ok) {
        describe_records(&recorder->lanes, bytes);
    }
    parser_destroy(parser);
    recorder_destroy(recorder);
    return ok;
}

static struct comparison compare_with(const struct recorder_settings *settings, bool skips,
                                      const char *text, size_t size)
{
    vector_scanner *scanners[MOST_SCANNERS];
    size_t count = scanners_for_this_processor(scanners);
    struct vector found = VECTOR_OF(char);
    struct vector expected = VECTOR_OF(char);
    struct comparison comparison = {true, parse(settings, skips, NULL, text, size, &expected)};

    for (size_t i = 0; i + 1 < count; i++) {
        found.count = 0;
        comparison.is_same &=
            parse(settings, skips, scanners[i], text, size, &found) == comparison.is_accepted &&
            found.count == expected.count && memcmp(found.items, expected.items, found.count) == 0;
    }
    vector_free(&found);
    vector_free(&expected);
    return comparison;
}

struct comparison compare_scanners(const char *text, size_t size, unsigned flags)
{
    struct trace_header header;
    struct error error;
    struct meanings meanings = meanings_resolve();
    struct vector group_starts = VECTOR_OF(uint32_t);
    struct recorder_settings settings = {
        .header = &header,
        .meanings = &meanings,
        .group_starts = &group_starts,
        .worker_count = 1,
        .keeps_whole_records = (flags & 1U) != 0,
        .replays = (flags & 4U) != 0,
        .mark_types = {EVENT_TRACING},
        .mark_type_count = (flags & 8U) != 0,
    };

    if (!header_line_parse(&header, PARSING_HEADER, &error)) {
        abort();
    }
    for (uint32_t thread = 0; thread < header.thread_count; thread++) {
        vector_append(&group_starts, &thread, 1);
    }

    struct comparison comparison = compare_with(&settings, (flags & 2U) != 0, text, size);
    vector_free(&group_starts);
    header_free(&header);
    return comparison;
}
