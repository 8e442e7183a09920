#include "profile/formats/tau/lines.h"

#include <inttypes.h>

#include "base/text.h"
#include "base/units.h"
#include "profile/formats/tau/files.h"
#include "profile/formats/tau/metadata.h"
#include "syntax/decimal.h"

enum event_column {
    EVENT_COUNT,
    EVENT_MAX,
    EVENT_MIN,
    EVENT_MEAN,
    EVENT_SQUARES,
};

/* Names are not escaped, so a line is split from the right. */
static bool split_fields(char *text, size_t length, struct tau_fields *fields)
{
    static const char group_mark[] = " GROUP=";
    const size_t mark_length = strlen(group_mark);

    fields->group = NULL;
    if (length < 2 || text[0] != '"') {
        return false;
    }
    if (text[length - 1] == '"') {
        char *open = memrchr(text, '"', length - 1);
        if ((size_t)(open - text) < mark_length ||
            memcmp(open - mark_length, group_mark, mark_length) != 0) {
            return false;
        }
        text[length - 1] = '\0';
        fields->group = open + 1;
        length = (size_t)(open - text) - mark_length;
        text[length] = '\0';
    }

    char *next = memrchr(text, '"', length);
    if (next == NULL || next == text) {
        return false;
    }
    fields->name = text + 1;
    fields->name_length = (size_t)(next - fields->name);
    *next++ = '\0';

    for (size_t i = 0; i < TAU_NUMBERS; i++) {
        while (*next == ' ') {
            next++;
        }
        const char *number = next;
        next = strchrnul(next, ' ');
        if (!decimal_parse(number, (size_t)(next - number), &fields->numbers[i])) {
            return false;
        }
    }
    return true;
}

/* Whether the line is "COUNT WORD...". Sets `rest` to what follows the word. */
static bool parse_heading(const char *line, const char *word, uint64_t *count, const char **rest)
{
    if (!scan_unsigned(&line, count) || *line++ != ' ' || !text_starts_with(line, word)) {
        return false;
    }
    *rest = line + strlen(word);
    return true;
}

bool tau_read_header(struct unit_lines *lines, uint64_t *timer_count, struct vector *counter,
                     struct error *error)
{
    static const char counter_mark[] = "_MULTI_";
    const char *rest = NULL;

    if (!unit_lines_next(lines, error)) {
        return false;
    }
    if (lines->text == NULL ||
        !parse_heading(lines->text, "templated_functions", timer_count, &rest)) {
        return unit_lines_fail(lines, error, "a TAU profile must begin 'N templated_functions'");
    }
    text_append(counter,
                text_starts_with(rest, counter_mark) ? rest + strlen(counter_mark) : "TIME");

    if (!unit_lines_next(lines, error)) {
        return false;
    }
    if (lines->text == NULL || lines->text[0] != '#') {
        return unit_lines_fail(lines, error, "the second line, '# Name Calls ...', is missing");
    }
    if (lines->reading->is_first) {
        tau_metadata_read(lines->reading->builder, lines->text);
    }
    return true;
}

bool tau_read_fields(struct unit_lines *lines, const char *what, uint64_t index, uint64_t count,
                     struct tau_fields *fields, struct error *error)
{
    if (!unit_lines_next(lines, error)) {
        return false;
    }
    if (lines->text == NULL) {
        unit_lines_fail(lines, error, "the file ends after %" PRIu64 " of its %" PRIu64 " %ss",
                        index, count, what);
        return false;
    }
    if (!split_fields(lines->text, lines->length, fields)) {
        unit_lines_fail(lines, error, "%s %" PRIu64 " of %" PRIu64 " %s", what, index + 1, count,
                        lines->lacks_line_end ? "is cut short"
                                              : "is not a quoted name and five numbers");
        return false;
    }
    return true;
}

static void add_event(struct builder *builder, const struct tau_fields *fields)
{
    static const struct {
        const char *name;
        enum combine combine;
    } columns[TAU_NUMBERS] = {
        [EVENT_COUNT] = {"event count", COMBINE_SUM},
        [EVENT_MAX] = {"event max", COMBINE_MAX},
        [EVENT_MIN] = {"event min", COMBINE_MIN},
        [EVENT_MEAN] = {"event mean", COMBINE_MEAN},
        [EVENT_SQUARES] = {"event sumsqr", COMBINE_SUM},
    };
    int32_t root =
        builder_node(builder, NO_NODE, &(struct node){.name = "[USER EVENTS]", .type = "event"});
    int32_t node =
        builder_node(builder, root, &(struct node){.name = fields->name, .type = "event"});

    for (size_t i = 0; i < TAU_NUMBERS; i++) {
        struct metric metric = {columns[i].name, NULL, SCOPE_NONE, columns[i].combine, true};
        builder_add_value(builder, node, builder_metric(builder, &metric), fields->numbers[i]);
    }
}

/* Skips blank lines. */
static bool next_heading(struct unit_lines *lines, struct error *error)
{
    do {
        if (!unit_lines_next(lines, error)) {
            return false;
        }
    } while (lines->text != NULL && lines->length == 0);
    return true;
}

static bool read_events(struct unit_lines *lines, struct error *error)
{
    const struct reading *reading = lines->reading;
    const char *rest = NULL;
    uint64_t count = 0;

    if (!parse_heading(lines->text, "userevents", &count, &rest)) {
        return unit_lines_fail(lines, error, "expected 'N userevents'");
    }
    if (!unit_lines_next(lines, error)) {
        return false;
    }
    if (lines->text != NULL && lines->length > 0 && lines->text[0] != '#') {
        return unit_lines_fail(lines, error, "expected '# eventname numevents ...'");
    }

    for (uint64_t i = 0; i < count; i++) {
        struct tau_fields fields;

        if (!tau_read_fields(lines, "user event", i, count, &fields, error)) {
            return false;
        }
        unit_lines_warn_if_cut(lines);
        /* An event that never happened has the extremes of a double as its least and greatest. */
        if ((reading->unit->first & TAU_HAS_COUNTS) && fields.numbers[EVENT_COUNT] > 0) {
            add_event(reading->builder, &fields);
        }
    }
    return next_heading(lines, error) &&
           (lines->text == NULL || unit_lines_fail(lines, error, "text follows the user events"));
}

bool tau_read_tail(struct unit_lines *lines, uint64_t timer_count, struct error *error)
{
    const char *rest = NULL;
    uint64_t count = 0;

    if (!next_heading(lines, error)) {
        return false;
    }
    if (lines->text == NULL) {
        return unit_lines_fail(lines, error, "the file ends before its line '0 aggregates'");
    }
    if (!parse_heading(lines->text, "aggregates", &count, &rest) || count != 0) {
        return unit_lines_fail(lines, error,
                               "expected '0 aggregates' after the %" PRIu64 " timers of line 1",
                               timer_count);
    }
    return next_heading(lines, error) && (lines->text == NULL || read_events(lines, error));
}
