#include "base/text.h"

#include <ctype.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <wchar.h>

enum {
    LAST_CODE_POINT = 0x10ffff
};

void text_append(struct vector *text, const char *more)
{
    vector_append(text, more, strlen(more));
}

void text_printf(struct vector *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    va_start(arguments, format);
    vsnprintf(vector_extend(text, size), size, format, arguments);
    va_end(arguments);
    text->count--;
}

char *text_string(struct vector *text)
{
    vector_push(text);
    text->count--;
    return text->items;
}

struct character {
    size_t size; /* in bytes; 0 if they are not UTF-8 */
    int width;   /* in columns; -1 for a control character */
    uint32_t code;
};

/* Unicode's property Bidi_Control. */
static bool is_direction_control(uint32_t code)
{
    return code == 0x061c || code == 0x200e || code == 0x200f ||
           (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static struct character decode(const char *bytes)
{
    static locale_t utf8;

    if ((unsigned char)bytes[0] < 0x80) {
        return (struct character){1, bytes[0] >= ' ' && bytes[0] != 0x7f ? 1 : -1,
                                  (uint32_t)bytes[0]};
    }
    if (utf8 == (locale_t)0) {
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    }

    locale_t previous = uselocale(utf8);
    wchar_t code = 0;
    size_t size = mbrtowc(&code, bytes, 4, &(mbstate_t){0});
    bool is_valid = size <= 4 && code <= LAST_CODE_POINT;
    struct character character = {is_valid ? size : 0, wcwidth(code), (uint32_t)code};

    uselocale(previous);
    return character;
}

uint32_t text_direction_control(const char *bytes, size_t *size)
{
    struct character character = decode(bytes);

    *size = character.size;
    return character.size > 0 && is_direction_control(character.code) ? character.code : 0;
}

typedef bool (*character_test)(struct character character);

static bool is_any(struct character character)
{
    return character.size > 0;
}

static bool is_no_control(struct character character)
{
    return character.size > 0 && character.width >= 0;
}

static bool is_printable(struct character character)
{
    return is_no_control(character) && !is_direction_control(character.code);
}

static bool append_escaped(struct vector *text, const char *bytes, character_test is_kept)
{
    bool escaped_any = false;
    const char *kept = bytes;

    while (*bytes != '\0') {
        struct character character = decode(bytes);
        if (is_kept(character)) {
            bytes += character.size;
            continue;
        }
        vector_append(text, kept, (size_t)(bytes - kept));
        text_printf(text, "\\x%02x", (unsigned char)*bytes);
        kept = ++bytes;
        escaped_any = true;
    }
    vector_append(text, kept, (size_t)(bytes - kept));
    return escaped_any;
}

bool text_append_utf8(struct vector *text, const char *bytes)
{
    return append_escaped(text, bytes, is_any);
}

void text_append_without_controls(struct vector *text, const char *bytes)
{
    append_escaped(text, bytes, is_no_control);
}

void text_append_printable(struct vector *text, const char *bytes)
{
    append_escaped(text, bytes, is_printable);
}

size_t text_width(const char *printable)
{
    size_t width = 0;

    while (*printable != '\0') {
        struct character character = decode(printable);
        width += character.width > 0 ? (size_t)character.width : 0;
        printable += character.size > 0 ? character.size : 1;
    }
    return width;
}

void text_print_notice(FILE *stream, const char *prefix, const char *message)
{
    struct vector line = VECTOR_OF(char);

    text_append_printable(&line, message);
    fprintf(stream, "shardprof: %s%s\n", prefix, text_string(&line));
    vector_free(&line);
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);

    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_is_one_of(const char *text, const char *const *list)
{
    while (*list != NULL && strcmp(*list, text) != 0) {
        list++;
    }
    return *list != NULL;
}

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text)) {
        text++;
    }

    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    text[length] = '\0';
    return text;
}

char *text_next_line(char **rest)
{
    if (*rest == NULL || **rest == '\0') {
        return NULL;
    }

    char *line = strsep(rest, "\n");
    size_t length = strlen(line);
    if (length > 0 && line[length - 1] == '\r') {
        line[length - 1] = '\0';
    }
    return line;
}
