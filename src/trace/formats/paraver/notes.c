#include "trace/formats/paraver/notes.h"

#include <ctype.h>

#include "base/integers.h"
#include "base/packing.h"
#include "base/text.h"
#include "trace/formats/paraver/scanner.h"

enum {
    PREFIX_LENGTH = 2, /* "c:" */
    CUT_FIELDS = 3,
};

/* c:APPLICATION:ID:COUNT:TASK...   i:APPLICATION:ID:FIRST:LEADER:SECOND:LEADER */
enum communicator_field {
    FIELD_APPLICATION,
    FIELD_ID,
    FIELD_COUNT,
    FIELD_TASKS,
    FIELD_FIRST_SIDE = 2,
    FIELD_SECOND_SIDE = 4,
    INTER_FIELD_COUNT = 6,
};

struct packed_line {
    uint64_t order;
    const char *text;
};

static int kind_of(const char *line)
{
    return tolower((unsigned char)line[0]);
}

bool notes_owns_line(const char *line, size_t length)
{
    return line[0] == '#' || (length >= PREFIX_LENGTH && line[1] == ':' &&
                              (kind_of(line) == 'c' || kind_of(line) == 'i'));
}

static bool scan_communicator(const char *line, size_t length, struct vector *fields,
                              struct error *error)
{
    if (!scan_line(line + PREFIX_LENGTH, length - PREFIX_LENGTH, fields, error)) {
        return FAIL(error, "after '%c:', %s", line[0], error->text);
    }

    const uint64_t *values = fields->items;
    if (kind_of(line) == 'i') {
        return fields->count == INTER_FIELD_COUNT ||
               FAIL(error, "an intercommunicator has %d numbers, not %zu", INTER_FIELD_COUNT,
                    fields->count);
    }
    return (fields->count >= FIELD_TASKS && values[FIELD_COUNT] == fields->count - FIELD_TASKS) ||
           FAIL(error, "the communicator does not list as many tasks as it declares");
}

bool notes_pack_line(const char *line, size_t length, uint64_t order, struct vector *packed,
                     struct error *error)
{
    static const char cutter[] = ":CUTTER:";

    /* A hole that a crash left may have swallowed line ends, and the records between them. */
    if (memchr(line, '\0', length) != NULL) {
        return FAIL(error, "the line holds NUL bytes");
    }
    if (line[0] != '#') {
        struct vector fields = VECTOR_OF(uint64_t);
        bool ok = scan_communicator(line, length, &fields, error);
        vector_free(&fields);
        if (!ok) {
            return false;
        }
    } else if (memmem(line, length, cutter, strlen(cutter)) == NULL &&
               memmem(line, length, NOTE_ONLY_OPERATORS, strlen(NOTE_ONLY_OPERATORS)) == NULL) {
        return true;
    }
    pack_number(packed, order);
    vector_append(packed, line, strnlen(line, length));
    vector_push(packed);
    return true;
}

/* The file counts applications and tasks from 1. */
static void read_communicator(struct communicators *all, const char *line, struct vector *fields)
{
    struct error ignored;

    if (!scan_communicator(line, strlen(line), fields, &ignored)) {
        return;
    }

    const uint64_t *values = fields->items;
    struct communicator communicator = {values[FIELD_APPLICATION] - 1,
                                        values[FIELD_ID],
                                        kind_of(line) == 'i',
                                        all->members.count,
                                        0,
                                        {0}};
    if (communicator.is_inter) {
        vector_append(&all->members, &values[FIELD_FIRST_SIDE], 1);
        vector_append(&all->members, &values[FIELD_SECOND_SIDE], 1);
        communicator.leaders[0] = values[FIELD_FIRST_SIDE + 1] - 1;
        communicator.leaders[1] = values[FIELD_SECOND_SIDE + 1] - 1;
    } else {
        for (size_t i = FIELD_TASKS; i < fields->count; i++) {
            vector_append(&all->members, &(uint64_t){values[i] - 1}, 1);
        }
    }
    communicator.member_count = all->members.count - communicator.first_member;
    vector_append(&all->list, &communicator, 1);
}

/* #DATE:CUTTER:ORIGINAL:"PATH":OFFSET:BEGIN:END, where the path may hold colons. */
static void read_cut(struct trace *trace, const char *line, struct vector *fields)
{
    size_t length = strlen(line);
    size_t start = length;
    struct error ignored;

    for (int colons = 0; start > 0 && colons < CUT_FIELDS;) {
        colons += line[--start] == ':';
    }
    if (scan_line(line + start + 1, length - start - 1, fields, &ignored) &&
        fields->count == CUT_FIELDS) {
        const uint64_t *values = fields->items;
        uint64_t unit = trace->header.unit_ns;
        vector_append(&trace->cuts,
                      &(struct cut){values[0] * unit, values[1] * unit, values[2] * unit}, 1);
    }
}

/* Lines with one order come from one worker, which packed them as it met them. */
static int compare_lines(const void *left, const void *right)
{
    const struct packed_line *a = left;
    const struct packed_line *b = right;

    return a->order != b->order ? THREE_WAY(a->order, b->order) : THREE_WAY(a->text, b->text);
}

void notes_unpack(const struct vector *packed, struct trace *trace)
{
    struct vector lines = VECTOR_OF(struct packed_line);
    struct vector fields = VECTOR_OF(uint64_t);

    for (struct unpacker unpacker = unpacker_of(packed); unpacker_has_more(&unpacker);) {
        struct packed_line *line = vector_push(&lines);
        line->order = unpack_number(&unpacker);
        line->text = unpack_text(&unpacker);
    }
    vector_sort(&lines, compare_lines);

    for (size_t i = 0; i < lines.count; i++) {
        const struct packed_line *line = vector_at(&lines, i);
        if (text_starts_with(line->text, NOTE_ONLY_OPERATORS)) {
            trace->header.has_only_operators = true;
        } else if (line->text[0] == '#') {
            read_cut(trace, line->text, &fields);
        } else {
            read_communicator(&trace->communicators, line->text, &fields);
        }
    }
    vector_free(&fields);
    vector_free(&lines);
}
