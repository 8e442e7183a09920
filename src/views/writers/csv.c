#include "views/writers/csv.h"

#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "views/writers/numbers.h"

#define KEPT_CONTROLS "\t\r\n"

static void begin_cell(struct csv *csv)
{
    if (csv->is_within_row) {
        fputc(',', csv->stream);
    }
    csv->is_within_row = true;
}

static bool is_plain_number(const char *text)
{
    char *end = NULL;

    strtod(text, &end);
    return end != text && *end == '\0' && text[strspn(text, "0123456789+-.eE")] == '\0';
}

static bool looks_like_formula(const char *text)
{
    char first = text[strspn(text, " " KEPT_CONTROLS)];

    return first != '\0' && strchr("=+-@", first) != NULL && !is_plain_number(text);
}

static void append_harmless(struct vector *cell, const char *text)
{
    while (text[strcspn(text, KEPT_CONTROLS)] != '\0') {
        size_t length = strcspn(text, KEPT_CONTROLS);
        char *part = format_text("%.*s", (int)length, text);

        text_append_printable(cell, part);
        vector_append(cell, text + length, 1);
        text += length + 1;
        free(part);
    }
    text_append_printable(cell, text);
}

static void write_quoted(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (; *text != '\0'; text++) {
        if (*text == '"') {
            fputc('"', stream);
        }
        fputc(*text, stream);
    }
    fputc('"', stream);
}

void csv_text(struct csv *csv, const char *text)
{
    struct vector cell = VECTOR_OF(char);

    text_append(&cell, looks_like_formula(text) ? "'" : "");
    append_harmless(&cell, text);

    /* Spreadsheets also split at semicolons and tabs, after which a formula could begin. */
    begin_cell(csv);
    if (strpbrk(text, "\",;" KEPT_CONTROLS) != NULL) {
        write_quoted(csv->stream, text_string(&cell));
    } else {
        fputs(text_string(&cell), csv->stream);
    }
    vector_free(&cell);
}

void csv_integer(struct csv *csv, int64_t value)
{
    begin_cell(csv);
    fprintf(csv->stream, "%" PRId64, value);
}

void csv_unsigned(struct csv *csv, uint64_t value)
{
    begin_cell(csv);
    fprintf(csv->stream, "%" PRIu64, value);
}

void csv_real(struct csv *csv, double value)
{
    begin_cell(csv);
    if (!isnan(value)) {
        fputs(exact_real(value).text, csv->stream);
    }
}

void csv_cell(struct csv *csv, const struct column *column, const void *row)
{
    if (column->type == COLUMN_TEXT) {
        csv_text(csv, column_text(column, row));
    } else {
        begin_cell(csv);
        fputs(exact_cell(column, row).text, csv->stream);
    }
}

void csv_end_row(struct csv *csv)
{
    fputc('\n', csv->stream);
    csv->is_within_row = false;
}

void csv_header(struct csv *csv, const char *const *titles)
{
    for (; *titles != NULL; titles++) {
        csv_text(csv, *titles);
    }
    csv_end_row(csv);
}
