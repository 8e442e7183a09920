#include "trace/formats/paraver/pcf.h"

#include <ctype.h>

#include "base/text.h"
#include "base/units.h"

enum section {
    SECTION_NONE, /* before the first heading */
    SECTION_OTHER,
    SECTION_STATES,
    SECTION_TYPES,
    SECTION_VALUES,
};

struct reader {
    struct labels *labels;
    enum section section;
    uint32_t block;
    struct vector block_types;
};

/* Extrae shortens a long function name, and adds the whole one: "x_so..fn.0 [x_solve.fn.0]". */
static char *whole_name(char *label)
{
    const char *dots = strstr(label, "..");
    char *bracket = dots != NULL ? strstr(dots, " [") : NULL;
    size_t kept = dots != NULL ? (size_t)(dots - label) : 0;

    if (bracket == NULL || !text_ends_with(bracket, "]") ||
        strncmp(label, bracket + 2, kept) != 0) {
        return label;
    }
    bracket[strlen(bracket) - 1] = '\0';
    return bracket + 2;
}

/* Cuts a number off the line's front. A negative one is kept in two's complement. */
static bool take_number(char **line, uint64_t *number)
{
    bool is_negative = **line == '-';
    const char *digits = *line + is_negative;

    if (!scan_unsigned(&digits, number) || (*digits != '\0' && !isspace((unsigned char)*digits))) {
        return false;
    }
    *number = is_negative ? 0 - *number : *number;
    *line = text_trim(*line + (digits - *line));
    return true;
}

static void begin_values(struct reader *reader)
{
    for (size_t i = 0; i < reader->block_types.count; i++) {
        labels_share_values(reader->labels, *(uint64_t *)vector_at(&reader->block_types, i),
                            reader->block);
    }
    reader->block_types.count = 0;
    reader->section = SECTION_VALUES;
}

static bool read_heading(struct reader *reader, const char *line)
{
    static const char *const others[] = {"DEFAULT_OPTIONS", "DEFAULT_SEMANTIC", "STATES_COLOR",
                                         "GRADIENT_COLOR", "GRADIENT_NAMES"};

    if (strcmp(line, "STATES") == 0) {
        reader->section = SECTION_STATES;
        return true;
    }
    if (strcmp(line, "EVENT_TYPE") == 0) {
        reader->section = SECTION_TYPES;
        reader->block++;
        reader->block_types.count = 0;
        return true;
    }
    if (strcmp(line, "VALUES") == 0) {
        begin_values(reader);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (strcmp(line, others[i]) == 0) {
            reader->section = SECTION_OTHER;
            return true;
        }
    }
    return false;
}

static bool read_entry(struct reader *reader, char *line)
{
    uint64_t number = 0;

    if (reader->section == SECTION_OTHER || text_starts_with(line, "PRECISION")) {
        return true;
    }
    if (reader->section == SECTION_NONE || !take_number(&line, &number)) {
        return false;
    }
    if (reader->section == SECTION_STATES) {
        labels_set_state(reader->labels, number, line);
    } else if (reader->section == SECTION_VALUES) {
        labels_set_value(reader->labels, reader->block, number, whole_name(line));
    } else if (take_number(&line, &number)) { /* the first number was a colour */
        labels_set_type(reader->labels, number, line);
        vector_append(&reader->block_types, &number, 1);
    } else {
        return false;
    }
    return true;
}

struct unread_lines pcf_parse(char *text, struct labels *labels)
{
    struct unread_lines unread = {0};
    struct reader reader = {.labels = labels, .block_types = VECTOR_OF(uint64_t)};
    uint64_t number = 1;

    for (char *line = text_next_line(&text); line != NULL; line = text_next_line(&text), number++) {
        line = text_trim(line);
        bool is_read = *line == '\0' || *line == '#' || read_heading(&reader, line) ||
                       read_entry(&reader, line);
        if (!is_read && unread.count++ == 0) {
            unread.first = number;
        }
    }
    vector_free(&reader.block_types);
    return unread;
}
