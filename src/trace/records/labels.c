#include "trace/records/labels.h"

#include <ctype.h>

#include "base/string_set.h"
#include "base/text.h"
#include "base/units.h"

/* All types of a block share its values, so these are kept once, under the block's number. */
enum label_kind {
    LABEL_STATE,
    LABEL_TYPE,
    LABEL_VALUE,
    LABEL_LINK,   /* of a type and one of its blocks, to the block before */
    LABEL_NUMBER, /* made up for something that has no label */
};

struct label_key {
    uint32_t kind;
    uint32_t block;
    uint64_t number;
};

struct label {
    struct label_key key;
    const char *text;
    uint32_t values; /* of a type or a link: the next block to look in for its values, or 0 */
};

struct synonym {
    uint64_t value;
    uint64_t first;
};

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

static void set_label(struct labels *labels, struct label_key key, const char *text)
{
    struct label *label = map_enter(&labels->entries, &key, NULL);

    label->text = *text != '\0' ? arena_duplicate(&labels->texts, text) : NULL;
}

static void add_block(struct labels *labels, uint64_t type, uint32_t block)
{
    struct label *owner =
        map_enter(&labels->entries, &(struct label_key){LABEL_TYPE, 0, type}, NULL);
    uint32_t earlier = owner->values;

    owner->values = block;
    if (earlier != 0 && earlier != block) {
        struct label *link =
            map_enter(&labels->entries, &(struct label_key){LABEL_LINK, block, type}, NULL);
        link->values = earlier;
    }
}

static void begin_values(struct reader *reader)
{
    for (size_t i = 0; i < reader->block_types.count; i++) {
        add_block(reader->labels, *(uint64_t *)vector_at(&reader->block_types, i), reader->block);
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
        set_label(reader->labels, (struct label_key){LABEL_STATE, 0, number}, line);
    } else if (reader->section == SECTION_VALUES) {
        set_label(reader->labels, (struct label_key){LABEL_VALUE, reader->block, number},
                  whole_name(line));
    } else if (take_number(&line, &number)) { /* the first number was a colour */
        set_label(reader->labels, (struct label_key){LABEL_TYPE, 0, number}, line);
        vector_append(&reader->block_types, &number, 1);
    } else {
        return false;
    }
    return true;
}

struct labels labels_parse(char *text)
{
    struct labels labels = {.entries = MAP_OF(struct label, struct label_key)};
    struct reader reader = {.labels = &labels, .block_types = VECTOR_OF(uint64_t)};
    uint64_t number = 1;

    for (char *line = text_next_line(&text); line != NULL; line = text_next_line(&text), number++) {
        line = text_trim(line);
        bool is_read = *line == '\0' || *line == '#' || read_heading(&reader, line) ||
                       read_entry(&reader, line);
        if (!is_read && labels.unread_lines++ == 0) {
            labels.first_unread_line = number;
        }
    }
    vector_free(&reader.block_types);
    return labels;
}

void labels_free(struct labels *labels)
{
    map_free(&labels->entries);
    arena_free(&labels->texts);
}

static const char *find_text(const struct labels *labels, struct label_key key)
{
    const struct label *label = map_find(&labels->entries, &key);

    return label != NULL ? label->text : NULL;
}

static const char *or_number(struct labels *labels, const char *text, uint64_t number)
{
    if (text != NULL) {
        return text;
    }

    struct label *label =
        map_enter(&labels->entries, &(struct label_key){LABEL_NUMBER, 0, number}, NULL);
    if (label->text == NULL) {
        label->text = arena_format(&labels->texts, "%llu", (unsigned long long)number);
    }
    return label->text;
}

const char *labels_state(struct labels *labels, uint32_t state)
{
    return or_number(labels, find_text(labels, (struct label_key){LABEL_STATE, 0, state}), state);
}

const char *labels_type(struct labels *labels, uint32_t type)
{
    return or_number(labels, find_text(labels, (struct label_key){LABEL_TYPE, 0, type}), type);
}

static const char *find_value(const struct labels *labels, uint32_t type, uint64_t value)
{
    const struct label *owner =
        map_find(&labels->entries, &(struct label_key){LABEL_TYPE, 0, type});
    const char *text = NULL;

    while (owner != NULL && owner->values != 0 && text == NULL) {
        text = find_text(labels, (struct label_key){LABEL_VALUE, owner->values, value});
        owner = map_find(&labels->entries, &(struct label_key){LABEL_LINK, owner->values, type});
    }
    return text;
}

const char *labels_value(struct labels *labels, uint32_t type, uint64_t value)
{
    return or_number(labels, find_value(labels, type, value), value);
}

struct synonyms labels_synonyms(const struct labels *labels, uint32_t type)
{
    struct synonyms synonyms = {MAP_OF(struct synonym, uint64_t)};
    struct string_set texts = {0};
    struct vector firsts = VECTOR_OF(uint64_t); /* the first value of each text */

    for (size_t i = 0; i < labels->entries.entries.count; i++) {
        struct label label = *(const struct label *)vector_at(&labels->entries.entries, i);
        uint64_t value = label.key.number;

        /* 0 means that there is no event, whatever its label. */
        if (label.key.kind != LABEL_VALUE || label.text == NULL || value == 0 ||
            find_value(labels, type, value) != label.text) {
            continue;
        }

        uint32_t number = string_set_intern(&texts, label.text, strlen(label.text));
        if (number == firsts.count) {
            vector_append(&firsts, &value, 1);
        } else {
            struct synonym *synonym = map_enter(&synonyms.by_value, &value, NULL);
            synonym->first = *(const uint64_t *)vector_at(&firsts, number);
        }
    }
    string_set_free(&texts);
    vector_free(&firsts);
    return synonyms;
}

uint64_t synonyms_first(const struct synonyms *synonyms, uint64_t value)
{
    const struct synonym *synonym = map_find(&synonyms->by_value, &value);

    return synonym != NULL ? synonym->first : value;
}

void synonyms_free(struct synonyms *synonyms)
{
    map_free(&synonyms->by_value);
}
