#include "views/compare/junit.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "views/compare/wording.h"

static void write_escaped(FILE *stream, const char *text)
{
    static const char *const escapes[][2] = {
        {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}};
    struct vector printable = VECTOR_OF(char);

    text_append_printable(&printable, text);
    for (const char *rest = text_string(&printable); *rest != '\0';) {
        size_t i = 0;

        while (i < COUNT_OF(escapes) && !text_starts_with(rest, escapes[i][0])) {
            i++;
        }
        if (i < COUNT_OF(escapes)) {
            fputs(escapes[i][1], stream);
            rest += strlen(escapes[i][0]);
        } else {
            fputc(*rest++, stream);
        }
    }
    vector_free(&printable);
}

/* Leaves `text` empty. */
static void write_attribute(FILE *stream, const char *name, struct vector *text)
{
    fprintf(stream, " %s=\"", name);
    write_escaped(stream, text_string(text));
    fputc('"', stream);
    text->count = 0;
}

static bool is_skipped(const struct change *change)
{
    return change->status != CHANGE_UNCHANGED &&
           isnan(change->values[SIDE_OLD] + change->values[SIDE_NEW]);
}

static void describe(const struct change *change, struct vector *text)
{
    const char *unit = change->quantity.unit;

    text_printf(text, "%s: from %s to %s", change_status_name(change->status),
                spell_value(change->values[SIDE_OLD], unit).text,
                spell_value(change->values[SIDE_NEW], unit).text);
    if (!is_skipped(change) && isfinite(change->percent)) {
        text_printf(text, ", %s", spell_percent(change->percent).text);
    }
    if (!isnan(change->margin)) {
        text_append(text, " (");
        append_interval(text, change);
        text_printf(text, ", with %" PRIu64 " and %" PRIu64 " runs)", change->runs[SIDE_OLD].count,
                    change->runs[SIDE_NEW].count);
    }
    text_append(text, change->is_noise ? ", which is within the noise" : "");
}

static void write_case(const struct label_tree *items, const struct change *change,
                       struct vector *text, FILE *stream)
{
    const struct quantity *quantity = &change->quantity;
    const char *element = is_skipped(change) ? "skipped" : "system-out";

    fputs("    <testcase", stream);
    text_append(text, label_tree_name(items, label_tree_root(items, change->key.item)));
    if (quantity->group != NULL) {
        text_printf(text, " [%s]", quantity->group);
    }
    write_attribute(stream, "classname", text);

    label_tree_path(items, change->key.item, ";", SIZE_MAX, text);
    text_printf(text, "%s%s", quantity->metric[0] != '\0' ? ": " : "", quantity->metric);
    write_attribute(stream, "name", text);

    element = change->status == CHANGE_REGRESSED ? "failure" : element;
    fprintf(stream, "><%s", element);
    if (change->status == CHANGE_REGRESSED || is_skipped(change)) {
        describe(change, text);
        write_attribute(stream, "message", text);
    }
    fputc('>', stream);
    describe(change, text);
    write_escaped(stream, text_string(text));
    fprintf(stream, "</%s></testcase>\n", element);
    text->count = 0;
}

void junit_write(const struct comparison *comparison, const struct vector *rows, FILE *stream)
{
    const struct change *const *changes = rows->items;
    struct vector text = VECTOR_OF(char);
    size_t failures = 0;
    size_t skipped = 0;

    for (size_t i = 0; i < rows->count; i++) {
        failures += changes[i]->status == CHANGE_REGRESSED;
        skipped += is_skipped(changes[i]);
    }
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"shardprof compare\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
            "skipped=\"%zu\">\n",
            rows->count, failures, skipped);
    for (size_t i = 0; i < rows->count; i++) {
        write_case(&comparison->changes.items, changes[i], &text, stream);
    }

    append_verdict(&text, comparison);
    text_append(&text, " ");
    append_thresholds(&text, comparison);
    text_append(&text, " ");
    append_noise_rule(&text, comparison);
    for (size_t i = 0; i < comparison->warnings.count; i++) {
        text_printf(&text, " Warning: %s.", *(const char **)vector_at(&comparison->warnings, i));
    }
    fputs("    <system-out>", stream);
    write_escaped(stream, text_string(&text));
    fputs("</system-out>\n  </testsuite>\n</testsuites>\n", stream);
    vector_free(&text);
}
