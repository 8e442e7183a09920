/* An item is scanned as if the buffer held the whole file, since the NULs after its end stop every
 * loop. If scanning stopped near that end, more is read and the item is scanned again.
 */
#include "syntax/json_stream.h"

#include <cJSON.h>
#include <endian.h>
#include <stdlib.h>

#include "base/integers.h"
#include "input/source.h"

#define EACH_BYTE UINT64_C(0x0101010101010101)

enum {
    BLOCK_SIZE = 1 << 17,
    MARGIN = 16, /* more than the longest word of JSON, and than one load */
    QUOTED_SIZE = 24,
};

static const struct word {
    const char *text;
    enum json_kind kind;
} WORDS[] = {
    {"null", JSON_NULL},      {"true", JSON_TRUE},           {"false", JSON_FALSE},
    {"NaN", JSON_NOT_FINITE}, {"Infinity", JSON_NOT_FINITE}, {"-Infinity", JSON_NOT_FINITE},
};

/* One attempt at an item, which changes nothing in the stream. */
struct scan {
    char *next; /* after the item, or at the fault */
    uint64_t line;
    bool has_escapes;
};

/* The buffer */

static void point_at(struct json_stream *stream, struct vector *text)
{
    memset(vector_extend(text, MARGIN), 0, MARGIN);
    text->count -= MARGIN;
    stream->begin = text->items;
    stream->next = stream->begin;
    stream->end = stream->begin + text->count;
}

static void close_source(struct json_stream *stream)
{
    source_close(stream->source);
    stream->source = NULL;
}

/* Drops what has been taken, and reads at least as much as is left, which keeps the time linear. */
static bool refill(struct json_stream *stream, struct error *error)
{
    struct vector *buffer = &stream->buffer;
    size_t kept = (size_t)(stream->end - stream->next);
    size_t wanted = larger(kept, BLOCK_SIZE);
    size_t got = 0;

    if (kept >= LONGEST_JSON_ITEM) {
        return JSON_STREAM_FAIL(stream, error, "a value is longer than the limit of %d MiB",
                                LONGEST_JSON_ITEM >> 20);
    }
    stream->offset += (uint64_t)(stream->next - stream->begin);
    memmove(stream->begin, stream->next, kept);
    buffer->count = kept;

    bool ok = source_read(stream->source, vector_extend(buffer, wanted), wanted, &got, error);
    buffer->count = kept + got;
    point_at(stream, buffer);
    if (!ok && source_was_cut(stream->source)) {
        stream->is_cut = true;
        stream->cut = *error;
    }
    if (got < wanted || !ok) {
        close_source(stream);
    }
    return ok || stream->is_cut;
}

void json_stream_open_text(struct json_stream *stream, const char *path, struct vector *text)
{
    close_source(stream);
    stream->path = path;
    stream->line = 1;
    stream->depth = 0;
    stream->offset = 0;
    stream->needs_comma = false;
    stream->is_malformed = false;
    stream->is_cut = false;
    point_at(stream, text);
}

bool json_stream_open(struct json_stream *stream, const char *path, struct error *error)
{
    stream->buffer.item_size = sizeof(char);
    stream->buffer.count = 0;
    json_stream_open_text(stream, path, &stream->buffer);
    stream->source = source_open(path, error);
    if (stream->source == NULL || !refill(stream, error)) {
        return false;
    }
    stream->next += byte_order_mark_size(stream->begin, stream->buffer.count);
    return true;
}

void json_stream_free(struct json_stream *stream)
{
    close_source(stream);
    vector_free(&stream->buffer);
}

/* Scanning */

static inline void skip_blanks(struct scan *scan)
{
    for (; *scan->next != '\0' && (unsigned char)*scan->next <= ' '; scan->next++) {
        scan->line += *scan->next == '\n';
    }
}

static inline bool skip_mark(struct scan *scan, char mark)
{
    if (*scan->next != mark) {
        return false;
    }
    scan->next++;
    skip_blanks(scan);
    return true;
}

/* The next quote, backslash or control character, sought eight bytes at a time. */
static inline char *find_special(char *next)
{
    for (;; next += sizeof(uint64_t)) {
        uint64_t word = 0;

        memcpy(&word, next, sizeof word);
        word = le64toh(word);

        /* Flipping one bit makes a quote the byte just above the control characters. */
        uint64_t low = (word ^ (EACH_BYTE * ('"' ^ ' '))) - EACH_BYTE * (' ' + 1);
        uint64_t backslashes = (word ^ (EACH_BYTE * '\\')) - EACH_BYTE;
        uint64_t found = (low | backslashes) & ~word & (EACH_BYTE * 0x80);
        if (found != 0) {
            return next + __builtin_ctzll(found) / 8;
        }
    }
}

/* From the opening quote to after the closing one. */
static inline bool scan_string(struct scan *scan, char **text, size_t *length)
{
    *text = scan->next + 1;
    for (scan->next = find_special(*text); *scan->next != '"';
         scan->next = find_special(scan->next + 1)) {
        if (*scan->next == '\0') {
            return false;
        }
        if (*scan->next == '\\' && scan->next[1] != '\0') {
            scan->has_escapes = true;
            scan->next++;
        }
        scan->line += *scan->next == '\n';
    }
    *length = (size_t)(scan->next++ - *text);
    return true;
}

static const char *scan_word(const char *text, enum json_kind *kind)
{
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (*text == *WORDS[i].text && memcmp(text, WORDS[i].text, strlen(WORDS[i].text)) == 0) {
            *kind = WORDS[i].kind;
            return text + strlen(WORDS[i].text);
        }
    }
    return NULL;
}

static inline bool scan_value(struct scan *scan, const char *limit, struct json_item *item)
{
    char first = *scan->next;

    if (first == '"') {
        item->kind = JSON_STRING;
        return scan_string(scan, &item->text, &item->length);
    }

    item->text = scan->next;
    const char *end = item->text + 1;
    if (first == '{' || first == '[') {
        item->kind = first == '{' ? JSON_OBJECT : JSON_ARRAY;
    } else {
        item->kind = JSON_NUMBER;
        end = decimal_scan(item->text, limit, &item->number);
        end = end != NULL ? end : scan_word(item->text, &item->kind);
    }
    item->length = end != NULL ? (size_t)(end - item->text) : 0;
    scan->next += item->length;
    return end != NULL;
}

static inline bool scan_item(const struct json_stream *stream, struct scan *scan,
                             struct json_item *item)
{
    char closer = stream->closers[stream->depth];

    item->name = NULL;
    skip_blanks(scan);
    if (*scan->next == closer && stream->depth > 0) {
        item->kind = JSON_END;
        scan->next++;
        return true;
    }
    if (stream->needs_comma && !skip_mark(scan, ',')) {
        return false;
    }
    if (closer == '}') {
        if (*scan->next != '"' || !scan_string(scan, &item->name, &item->name_length)) {
            return false;
        }
        skip_blanks(scan);
        if (!skip_mark(scan, ':')) {
            return false;
        }
    }
    return scan_value(scan, stream->end, item);
}

/* Errors */

static bool is_start_of_word(const char *text, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (strncmp(text, WORDS[i].text, length) == 0) {
            return true;
        }
    }
    return strspn(text, "eE+-") == length;
}

/* A crash leaves zeros in a file, and UTF-16 is full of them. Either explains any other fault. */
static bool check_no_nul(struct json_stream *stream, const char *place, struct error *error)
{
    if (place + strlen(place) == stream->end) {
        return true;
    }
    for (; *place != '\0'; place++) {
        stream->line += *place == '\n';
    }
    return JSON_STREAM_FAIL(stream, error, "%s",
                            "holds a NUL byte; the file is damaged, or not UTF-8");
}

static bool check_not_cut(struct json_stream *stream, struct error *error)
{
    if (stream->is_cut) {
        stream->is_malformed = true;
        *error = stream->cut;
    }
    return !stream->is_cut;
}

static bool fail_at(struct json_stream *stream, const char *place, struct error *error)
{
    stream->is_malformed = true;
    if (!check_not_cut(stream, error) || !check_no_nul(stream, place, error)) {
        return false;
    }
    if (stream->depth == 0 && !stream->needs_comma &&
        stream->next[strspn(stream->next, " \t\r\n")] == '\0') {
        return FAIL(error, "%s: the file is empty", stream->path);
    }
    if (is_start_of_word(place, (size_t)(stream->end - place))) {
        return JSON_STREAM_FAIL(stream, error, "%s", "the JSON stops early; the file is cut short");
    }
    return JSON_STREAM_FAIL(stream, error, "invalid JSON at byte %ju, near '%.*s'",
                            (uintmax_t)(stream->offset + (uint64_t)(place - stream->begin)),
                            (int)smaller(strcspn(place, "\r\n"), QUOTED_SIZE), place);
}

/* Taking items */

/* Replaces the escapes of a string that still has its quotes. It can only shrink. */
static bool unescape(struct json_stream *stream, char *text, size_t *length, struct error *error)
{
    const char *fault = text;
    cJSON *string = cJSON_ParseWithLengthOpts(text - 1, *length + 2, &fault, false);

    if (string == NULL) {
        return fail_at(stream, fault, error);
    }
    *length = strlen(string->valuestring);
    memcpy(text, string->valuestring, *length);
    cJSON_Delete(string);
    return true;
}

static inline bool end_string(struct json_stream *stream, const struct scan *scan, char *text,
                              size_t *length, struct error *error)
{
    if (UNLIKELY(scan->has_escapes) && !unescape(stream, text, length, error)) {
        return false;
    }
    text[*length] = '\0';
    return true;
}

static bool opens_level(const struct json_item *item)
{
    return item->kind == JSON_OBJECT || item->kind == JSON_ARRAY;
}

bool json_stream_next(struct json_stream *stream, struct json_item *item, struct error *error)
{
    struct scan scan;
    bool is_valid = false;

    for (;;) {
        scan = (struct scan){stream->next, stream->line, false};
        is_valid = scan_item(stream, &scan, item);
        if (stream->end - scan.next >= MARGIN || stream->source == NULL) {
            break;
        }
        if (!refill(stream, error)) {
            return false;
        }
    }

    stream->line = scan.line;
    if (!is_valid) {
        return fail_at(stream, scan.next, error);
    }
    stream->next = scan.next;
    stream->needs_comma = !opens_level(item);
    if (opens_level(item)) {
        if (stream->depth == DEEPEST_JSON) {
            return JSON_STREAM_FAIL(
                stream, error, "the JSON nests deeper than the limit of %d levels", DEEPEST_JSON);
        }
        stream->closers[++stream->depth] = item->kind == JSON_OBJECT ? '}' : ']';
    }
    stream->depth -= item->kind == JSON_END;

    return (item->name == NULL ||
            end_string(stream, &scan, item->name, &item->name_length, error)) &&
           (item->kind != JSON_STRING ||
            end_string(stream, &scan, item->text, &item->length, error));
}

bool json_stream_skip(struct json_stream *stream, const struct json_item *item, struct error *error)
{
    size_t depth = stream->depth - opens_level(item);
    struct json_item inner;

    while (stream->depth > depth) {
        if (!json_stream_next(stream, &inner, error)) {
            return false;
        }
    }
    return true;
}

bool json_stream_finish(struct json_stream *stream, struct error *error)
{
    for (;;) {
        struct scan scan = {stream->next, stream->line, false};

        skip_blanks(&scan);
        stream->next = scan.next;
        stream->line = scan.line;
        if (stream->next < stream->end) {
            stream->is_malformed = true;
            return check_no_nul(stream, stream->next, error) &&
                   JSON_STREAM_FAIL(stream, error, "%s", "more text follows the end of the JSON");
        }
        if (stream->source == NULL) {
            return check_not_cut(stream, error);
        }
        if (!refill(stream, error)) {
            return false;
        }
    }
}

double json_item_double(const struct json_item *item)
{
    return item->kind == JSON_NUMBER ? decimal_to_double(&item->number, item->text)
                                     : strtod(item->text, NULL);
}
