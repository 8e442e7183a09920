#include "profile/formats/caliper/record.h"

#include <limits.h>

static const bool is_special[UCHAR_MAX + 1] = {
    ['\0'] = true, [','] = true, ['='] = true, ['\\'] = true};

/* Reads up to the next separator, which it replaces by a NUL and returns. Moves `*next` past it. */
static char take_value(char **next, struct cali_value *value)
{
    char *start = *next;
    char *from = start;

    while (!is_special[(unsigned char)*from]) {
        from++;
    }

    char *to = from;
    while (*from == '\\' && from[1] != '\0') {
        *to++ = (char)(from[1] == 'n' ? '\n' : from[1]);
        for (from += 2; !is_special[(unsigned char)*from]; from++) {
            *to++ = *from;
        }
    }

    char separator = *from;
    *to = '\0';
    *value = (struct cali_value){start, (size_t)(to - start)};
    *next = from + 1;
    return separator;
}

static bool is_word(struct cali_value value, const char *word)
{
    return value.length == strlen(word) && memcmp(value.text, word, strlen(word)) == 0;
}

/* With literal words, each comparison compiles to one or two instructions. */
static enum cali_key key_of(struct cali_value key)
{
    switch (key.text[0]) {
    case '_':
        return is_word(key, "__rec") ? CALI_REC : CALI_KEY_COUNT;
    case 'i':
        return is_word(key, "id") ? CALI_ID : CALI_KEY_COUNT;
    case 'a':
        return is_word(key, "attr") ? CALI_ATTR : CALI_KEY_COUNT;
    case 'd':
        return is_word(key, "data") ? CALI_DATA : CALI_KEY_COUNT;
    case 'p':
        return is_word(key, "parent") ? CALI_PARENT : CALI_KEY_COUNT;
    case 'r':
        return is_word(key, "ref") ? CALI_REF : CALI_KEY_COUNT;
    default:
        return CALI_KEY_COUNT;
    }
}

bool cali_record_split(struct cali_record *record, char *line)
{
    char separator = ',';

    memset(record->fields, 0, sizeof record->fields);
    record->values.count = 0;
    while (separator == ',') {
        struct cali_value word;
        size_t first = record->values.count;

        separator = take_value(&line, &word);
        while (separator == '=') {
            separator = take_value(&line, vector_extend(&record->values, 1));
        }

        enum cali_key key = key_of(word);
        if (key != CALI_KEY_COUNT) {
            record->fields[key] = (struct cali_field){first, record->values.count - first};
        }
    }
    return separator == '\0';
}
