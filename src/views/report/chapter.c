#include "views/report/chapter.h"

#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "views/writers/symbols.h"

enum {
    TRACES_IN_FULL = 3, /* that fit on a page, which one profile can fill */
    TEXT_HEAD = 400,
    TEXT_TAIL = 100,
    LEAST_OF_SIX_DIGITS = 100000,
    ESCAPE_SIZE = 6, /* as in \u003c */
};

struct listing {
    struct json *json;
    size_t most;
    size_t total;
};

size_t chapter_limit(const struct chapter *chapter, size_t most)
{
    size_t in_full = result_kind(chapter->result) == RESULT_TRACE ? TRACES_IN_FULL : 1;

    return clamp(most * in_full / chapter->result_count, 1, most);
}

struct bands bands_make(int64_t first, size_t items, size_t most)
{
    size_t width = larger((items + most - 1) / most, 1);

    return (struct bands){first, items, width, (items + width - 1) / width};
}

bool bands_find(const struct bands *bands, int64_t item, size_t *band)
{
    uint64_t offset = (uint64_t)item - (uint64_t)bands->first;

    *band = offset / bands->width;
    return offset < bands->items;
}

void bands_write(struct json *json, const struct bands *bands)
{
    json_begin_object(json);
    json_integer(json_key(json, "first"), bands->first);
    json_unsigned(json_key(json, "items"), bands->items);
    json_unsigned(json_key(json, "width"), bands->width);
    json_unsigned(json_key(json, "count"), bands->count);
    json_end_object(json);
}

/* The first place from `offset` on that is not within a UTF-8 character. */
static size_t character_boundary(const char *text, size_t offset)
{
    size_t last = offset + 3;

    while (offset < last && ((unsigned char)text[offset] & 0xc0) == 0x80) {
        offset++;
    }
    return offset;
}

/* Free it. */
static char *shorten(const char *text)
{
    size_t length = strlen(text);

    if (length <= TEXT_HEAD + TEXT_TAIL) {
        return duplicate_text(text);
    }
    return format_text("%.*s\u2026%s", (int)character_boundary(text, TEXT_HEAD), text,
                       text + character_boundary(text, length - TEXT_TAIL));
}

void put_text(struct json *json, const char *text)
{
    char *shortened = shorten(text);

    json_string(json, shortened);
    free(shortened);
}

size_t put_text_size(const char *text)
{
    char *shortened = shorten(text);
    size_t size = strlen("\"\",");

    for (const char *next = shortened; *next != '\0'; next++) {
        bool is_plain = *next >= ' ' && *next <= '~' && strchr("<>&\"\\", *next) == NULL;
        size += is_plain ? 1 : ESCAPE_SIZE;
    }
    free(shortened);
    return size;
}

void put_rounded(struct json *json, double value)
{
    char digits[32];

    snprintf(digits, sizeof digits, "%.6g", value);
    json_real(json, fabs(value) >= LEAST_OF_SIX_DIGITS ? round(value) : strtod(digits, NULL));
}

void put_thousandths(struct json *json, double part, double whole)
{
    if (whole > 0) {
        json_integer(json, lround(1000 * part / whole));
    } else {
        json_null(json);
    }
}

void put_sentences(struct json *json, struct vector *sentences)
{
    json_begin_array(json);
    for (size_t i = 0; i < sentences->count; i++) {
        json_string(json, *(const char **)vector_at(sentences, i));
    }
    json_end_array(json);
    vector_free(sentences);
}

void put_evidence(struct json *json, double loss, const char *advice, const char *section)
{
    json_begin_object(json);
    json_real(json_key(json, "loss"), loss);
    json_string(json_key(json, "advice"), advice);
    json_string(json_key(json, "section"), section);
    json_end_object(json);
}

void put_members(struct json *json, const struct table_spec *spec, const void *row)
{
    for (size_t i = 0; i < spec->column_count; i++) {
        const struct column *column = &spec->columns[i];
        json_key(json, column->name);
        if (column->type == COLUMN_TEXT) {
            put_text(json, column_text(column, row));
        } else {
            json_cell(json, column, row);
        }
    }
}

static struct listing begin_list(struct json *json, size_t most)
{
    json_begin_object(json);
    json_begin_array(json_key(json, "rows"));
    return (struct listing){json, most, 0};
}

static void continue_list(struct listing *listing, const struct table *piece)
{
    for (size_t i = 0; i < piece->rows.count && listing->total + i < listing->most; i++) {
        json_begin_object(listing->json);
        put_members(listing->json, piece->spec, vector_at(&piece->rows, i));
        json_end_object(listing->json);
    }
    listing->total += piece->rows.count;
}

static void end_list(const struct listing *listing)
{
    json_end_array(listing->json);
    json_unsigned(json_key(listing->json, "total"), listing->total);
    json_end_object(listing->json);
}

void put_list(struct json *json, const struct table *table, size_t most)
{
    struct listing listing = begin_list(json, most);

    continue_list(&listing, table);
    end_list(&listing);
}

void put_code(struct json *json, const struct table *code, const char *column, size_t most)
{
    struct table shown = table_make(code->spec);
    size_t offset = table_column(code->spec, column)->offset;

    vector_append(&shown.rows, code->rows.items, code->rows.count);
    for (size_t i = 0; i < smaller(shown.rows.count, most); i++) {
        const char **name = (void *)((char *)vector_at(&shown.rows, i) + offset);
        *name = human_symbol(&shown.texts, *name);
    }
    put_list(json, &shown, most);
    table_free(&shown);
}

static bool list_piece(void *listing, const struct table *piece, struct error *error)
{
    (void)error;
    continue_list(listing, piece);
    return true;
}

bool chapter_list(const struct chapter *chapter, const char *key, const struct table_spec *spec,
                  size_t most, struct error *error)
{
    struct listing listing = begin_list(json_key(chapter->json, key), most);
    bool ok = result_scan(chapter->result, spec, NO_RANK, list_piece, &listing, error);

    end_list(&listing);
    return ok;
}
