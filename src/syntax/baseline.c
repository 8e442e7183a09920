#include "syntax/baseline.h"

#include <inttypes.h>
#include <math.h>

#include "base/integers.h"
#include "base/text.h"
#include "base/units.h"
#include "input/source.h"
#include "syntax/decimal.h"

/* A spreadsheet would run such a name as a formula, so it is written after an apostrophe. The
 * compiler makes none.
 */
static bool needs_apostrophe(const char *name)
{
    name += strspn(name, "'");
    return name[0] != '\0' && strchr("=+-@", name[0]) != NULL;
}

/* Removes the quotes in place, if there are any. NULL if they do not pair. */
static char *unquote(char *field)
{
    if (field[0] != '"') {
        return field;
    }

    char *kept = field;
    for (const char *next = field + 1; *next != '\0'; next++) {
        if (*next == '"' && *++next != '"') {
            *kept = '\0';
            return *next == '\0' ? field : NULL;
        }
        *kept++ = *next;
    }
    return NULL;
}

/* Returns what is wrong with the row, or NULL. */
static const char *parse_row(char *line, struct baseline_entry *entry)
{
    char *first_tab = strchr(line, '\t');
    char *last_tab = strrchr(line, '\t');
    uint64_t epoch = 0;

    if (first_tab == last_tab) {
        return "a baseline's row is an epoch, a name and a value, with tabs between them";
    }
    *first_tab = '\0';
    *last_tab = '\0';

    const char *name = unquote(first_tab + 1);
    const char *value = text_trim(last_tab + 1);
    if (!parse_unsigned(text_trim(line), &epoch) || epoch > INT64_MAX) {
        return "the epoch is not a whole number of seconds";
    }
    if (name == NULL || strchr(name, '\t') != NULL) {
        return "the name has a tab or a stray quote";
    }
    if (!decimal_parse(value, strlen(value), &entry->value) || !isfinite(entry->value)) {
        return "the value is not a number";
    }
    entry->epoch = (int64_t)epoch;
    entry->name = name + (name[0] == '\'' && needs_apostrophe(name));
    return NULL;
}

static void keep_latest(struct baseline *baseline, struct baseline_entry entry)
{
    uint32_t number = string_set_intern(&baseline->names, entry.name, strlen(entry.name));
    struct baseline_entry *kept = number < baseline->entries.count
                                      ? vector_at(&baseline->entries, number)
                                      : vector_push(&baseline->entries);

    if (entry.epoch >= kept->epoch) {
        *kept = entry;
        kept->name = string_set_text(&baseline->names, number);
    }
}

static bool parse_rows(struct baseline *baseline, const char *path, char *rest, struct error *error)
{
    size_t number = 0;

    for (char *line = NULL; (line = text_next_line(&rest)) != NULL;) {
        struct baseline_entry entry = {0};

        number++;
        line = text_trim(line);
        if (line[0] == '\0') {
            continue;
        }

        const char *fault = parse_row(line, &entry);
        if (fault != NULL) {
            return FAIL(error, "%s:%zu: %s", path, number, fault);
        }
        keep_latest(baseline, entry);
    }
    return true;
}

bool baseline_load(struct baseline *baseline, const char *path, struct error *error)
{
    struct vector text = VECTOR_OF(char);
    bool ok = source_load(path, GIB, &text, error);

    *baseline = (struct baseline){.entries = VECTOR_OF(struct baseline_entry)};
    if (ok && strlen(text_string(&text)) < text.count) {
        ok = FAIL(error, "%s: holds a NUL byte, but a baseline is UTF-8 text", path);
    }
    ok = ok && parse_rows(baseline, path, text_string(&text), error);
    vector_free(&text);
    return ok;
}

void baseline_free(struct baseline *baseline)
{
    vector_free(&baseline->entries);
    string_set_free(&baseline->names);
}

const struct baseline_entry *baseline_find(const struct baseline *baseline, const char *name)
{
    uint32_t number = 0;

    return string_set_find(&baseline->names, name, strlen(name), &number)
               ? vector_at(&baseline->entries, number)
               : NULL;
}

void baseline_write_entry(FILE *stream, const struct baseline_entry *entry)
{
    struct vector name = VECTOR_OF(char);

    text_append(&name, needs_apostrophe(entry->name) ? "'" : "");
    text_append_printable(&name, entry->name);

    fprintf(stream, "%" PRId64 "\t\"", entry->epoch);
    for (const char *next = text_string(&name); *next != '\0'; next++) {
        if (*next == '"') {
            fputc('"', stream);
        }
        fputc(*next, stream);
    }
    fprintf(stream, "\"\t%.0f\r\n", entry->value);
    vector_free(&name);
}
