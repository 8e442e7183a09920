#include "views/writers/json.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "views/writers/numbers.h"

static void break_line(const struct json *json, int depth)
{
    fprintf(json->stream, "\n%*s", 2 * depth, "");
}

static void begin_value(struct json *json)
{
    if (!json->follows_key) {
        if (json->follows_value) {
            fputc(',', json->stream);
        }
        if (json->depth > 0 && json->depth <= json->line_depth) {
            break_line(json, json->depth);
        }
    }
    json->follows_key = false;
    json->follows_value = true;
}

static void write_word(struct json *json, const char *word)
{
    begin_value(json);
    fputs(word, json->stream);
}

static void begin_container(struct json *json, const char *bracket)
{
    write_word(json, bracket);
    json->depth++;
    json->follows_value = false;
}

static void end_container(struct json *json, const char *bracket)
{
    if (json->follows_value && json->depth <= json->line_depth) {
        break_line(json, json->depth - 1);
    }
    fputs(bracket, json->stream);
    json->depth--;
    json->follows_value = true;
}

void json_begin_object(struct json *json)
{
    begin_container(json, "{");
}

void json_end_object(struct json *json)
{
    end_container(json, "}");
}

void json_begin_array(struct json *json)
{
    begin_container(json, "[");
}

void json_end_array(struct json *json)
{
    end_container(json, "]");
}

/* Writes the direction control that `bytes` begins with, if any, and returns its size. A page would
 * obey it once the JSON is parsed, so there it is spelt out as on a terminal.
 */
static size_t write_direction_control(const struct json *json, const char *bytes)
{
    size_t size = 0;
    uint32_t code = text_direction_control(bytes, &size);

    if (code == 0) {
        return 0;
    }
    if (!json->is_in_script) {
        fprintf(json->stream, "\\u%04" PRIx32, code);
        return size;
    }
    for (size_t i = 0; i < size; i++) {
        fprintf(json->stream, "\\\\x%02x", (unsigned char)bytes[i]);
    }
    return size;
}

/* Writes the start of valid UTF-8, and returns how many bytes that was. */
static size_t write_character(const struct json *json, const unsigned char *bytes)
{
    /* JSON allows the C1 controls, U+0080 to U+009F, but a terminal would obey them. */
    bool is_c1 = bytes[0] == 0xc2 && bytes[1] < 0xa0;
    bool is_markup = json->is_in_script && strchr("<>&", bytes[0]) != NULL;

    if (is_c1 || is_markup || bytes[0] < ' ' || bytes[0] == 0x7f) {
        fprintf(json->stream, "\\u%04x", bytes[is_c1]);
        return is_c1 ? 2 : 1;
    }
    if (bytes[0] == '"' || bytes[0] == '\\') {
        fputc('\\', json->stream);
    }
    fputc(bytes[0], json->stream);
    return 1;
}

static void write_escaped(const struct json *json, const char *text)
{
    struct vector valid = VECTOR_OF(char);

    text_append_utf8(&valid, text);
    for (const char *next = text_string(&valid); *next != '\0';) {
        size_t size = write_direction_control(json, next);
        next += size > 0 ? size : write_character(json, (const unsigned char *)next);
    }
    vector_free(&valid);
}

/* As every key is, and most names. */
static bool is_plain(const char *text)
{
    while (isalnum((unsigned char)*text) || *text == '_') {
        text++;
    }
    return *text == '\0';
}

void json_string(struct json *json, const char *text)
{
    if (text == NULL) {
        json_null(json);
        return;
    }

    write_word(json, "\"");
    if (is_plain(text)) {
        fputs(text, json->stream);
    } else {
        write_escaped(json, text);
    }
    fputc('"', json->stream);
}

struct json *json_key(struct json *json, const char *key)
{
    json_string(json, key);
    fputs(json->depth <= json->line_depth ? ": " : ":", json->stream);
    json->follows_key = true;
    return json;
}

void json_integer(struct json *json, int64_t value)
{
    begin_value(json);
    fprintf(json->stream, "%" PRId64, value);
}

void json_unsigned(struct json *json, uint64_t value)
{
    begin_value(json);
    fprintf(json->stream, "%" PRIu64, value);
}

void json_real(struct json *json, double value)
{
    if (isfinite(value)) {
        write_word(json, exact_real(value).text);
    } else {
        json_null(json);
    }
}

void json_boolean(struct json *json, bool value)
{
    write_word(json, value ? "true" : "false");
}

void json_null(struct json *json)
{
    write_word(json, "null");
}

void json_verbatim(struct json *json, const char *value)
{
    begin_value(json);
    while (*value != '\0') {
        size_t size = write_direction_control(json, value);

        if (size == 0) {
            fputc(*value++, json->stream);
        }
        value += size;
    }
}

void json_cell(struct json *json, const struct column *column, const void *row)
{
    if (column->type == COLUMN_TEXT) {
        json_string(json, column_text(column, row));
    } else if (column->type == COLUMN_DOUBLE) {
        json_real(json, column_number(column, row));
    } else {
        write_word(json, exact_cell(column, row).text);
    }
}

void json_members(struct json *json, const struct table_spec *spec, const void *row)
{
    for (size_t i = 0; i < spec->column_count; i++) {
        json_cell(json_key(json, spec->columns[i].name), &spec->columns[i], row);
    }
}

void json_finish(struct json *json)
{
    fputc('\n', json->stream);
    json->follows_value = false;
}
