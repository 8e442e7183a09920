#include "parsing.h"

#include "base/memory.h"
#include "base/text.h"
#include "cut/window_filter.h"
#include "trace/formats/paraver/header_line.h"

/* Whether no other event of its type is nearer to the window on its side. */
static bool is_nearest(const struct whole_record *events, size_t count, size_t index,
                       struct interval window)
{
    uint64_t time = events[index].time;

    for (size_t i = 0; i < count; i++) {
        uint64_t other = events[i].time;
        bool is_nearer = time < window.start
                             ? other < window.start && (other == time ? i > index : other > time)
                             : other > window.end && (other == time ? i < index : other < time);

        if (is_nearer && events[i].type == events[index].type) {
            return false;
        }
    }
    return true;
}

static int compare_events(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct whole_record));
}

/* A filter may keep more events outside its window than it needs, and gives them in any order. */
static void describe_needed_events(struct recorder *recorder, const struct lane_buffer *buffer,
                                   struct vector *bytes)
{
    const struct record_filter *filter = recorder->settings.filter;
    const struct whole_record *events = (const struct whole_record *)buffer->begin;
    size_t count = (size_t)(buffer->next - buffer->begin) / sizeof *events;
    struct vector nearest = VECTOR_OF(struct whole_record);

    for (size_t i = 0; i < count; i++) {
        bool is_before = events[i].time < filter->window.start;

        if ((!is_before && events[i].time <= filter->window.end) ||
            filter->needs_all(recorder, events[i].type, is_before)) {
            vector_append(bytes, &events[i], sizeof *events);
        } else if (is_nearest(events, count, i, filter->window)) {
            vector_append(&nearest, &events[i], 1);
        }
    }
    vector_sort(&nearest, compare_events);
    vector_append(bytes, nearest.items, nearest.count * sizeof *events);
    vector_free(&nearest);
}

static void describe_records(struct recorder *recorder, struct vector *bytes)
{
    struct lanes *lanes = &recorder->lanes;
    const struct record_filter *filter = recorder->settings.filter;

    if (filter != NULL) {
        filter->end_round(recorder);
    }
    lanes_finish(lanes);
    vector_append(bytes, &lanes->latest_time, sizeof lanes->latest_time);
    for (size_t i = 0; i < lanes->groups.count; i++) {
        const struct group_lanes *group = vector_at(&lanes->groups, i);

        for (int lane = 0; lane < LANE_COUNT; lane++) {
            const struct lane_buffer *buffer = &group->buffers[lane];
            if (buffer->next == buffer->begin) {
                continue;
            }
            text_printf(bytes, "thread %u, lane %d: ", group->first_thread, lane);
            if (filter != NULL && lane == LANE_WHOLE_EVENTS) {
                describe_needed_events(recorder, buffer, bytes);
            } else {
                vector_append(bytes, buffer->begin, (size_t)(buffer->next - buffer->begin));
            }
        }
    }
}

struct parsing {
    struct recorder_settings settings;
    bool skips;
    const struct excerpt *excerpt; /* of a cut, or NULL */
};

/* Appends all that the parser found. */
static bool parse(struct parsing parsing, vector_scanner *scanner, const char *text, size_t size,
                  struct vector *bytes)
{
    parsing.settings.filter =
        parsing.excerpt != NULL ? window_filter_create(parsing.excerpt) : NULL;

    struct recorder *recorder = recorder_create(&parsing.settings);
    struct parser *parser = parser_create(parsing.settings.header, parsing.skips);
    char *padded = allocate(LINES_MARGIN + size + LINES_MARGIN, 1);
    struct line_block block = {.text = padded + LINES_MARGIN, .size = size};
    struct error error;

    memcpy(block.text, text, size);
    parser->scan = scanner;
    if (scanner == NULL) {
        free(parser->skimmer);
        parser->skimmer = NULL;
    }
    parser_begin_stretch(parser, 1);
    bool ok = parser_take(parser, recorder, &block, &error);
    free(padded);

    text_append(bytes, ok ? "" : error.text);
    vector_append(bytes, &parser->place, sizeof parser->place);
    vector_append(bytes, parser->warned, sizeof parser->warned);
    vector_append(bytes, parser->notes.items, parser->notes.count);

    /* After an error, the records are never used. */
    if (ok) {
        describe_records(recorder, bytes);
    }
    parser_destroy(parser);
    recorder_destroy(recorder);
    window_filter_destroy(parsing.settings.filter);
    return ok;
}

static struct comparison compare_with(struct parsing parsing, const char *text, size_t size)
{
    vector_scanner *scanners[MOST_SCANNERS];
    size_t count = scanners_for_this_processor(scanners);
    struct vector found = VECTOR_OF(char);
    struct vector expected = VECTOR_OF(char);
    struct comparison comparison = {true, parse(parsing, NULL, text, size, &expected)};

    for (size_t i = 0; i + 1 < count; i++) {
        found.count = 0;
        comparison.is_same &=
            parse(parsing, scanners[i], text, size, &found) == comparison.is_accepted &&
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

    struct excerpt excerpt = {.meanings = &meanings, .window = {200, 300}};
    if (!kept_ranks_choose(&excerpt.ranks, &header, NULL, &error)) {
        abort();
    }

    struct parsing parsing = {settings, (flags & 2U) != 0, (flags & 16U) != 0 ? &excerpt : NULL};
    struct comparison comparison = compare_with(parsing, text, size);
    kept_ranks_free(&excerpt.ranks);
    vector_free(&group_starts);
    header_free(&header);
    return comparison;
}
