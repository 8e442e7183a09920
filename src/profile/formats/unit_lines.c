#include "profile/formats/unit_lines.h"

#include <inttypes.h>
#include <stdarg.h>

#include "base/integers.h"

enum {
    BLOCK_SIZE = 1 << 16 /* stays in the cache, and under the size from which malloc maps pages */
};

bool unit_lines_open(struct unit_lines *lines, const struct reading *reading, struct error *error)
{
    *lines = (struct unit_lines){
        .reading = reading,
        .source = lines_open(reading->path, reading->unit->range, error),
    };
    return lines->source != NULL;
}

void unit_lines_close(struct unit_lines *lines)
{
    lines_close(lines->source);
    lines->source = NULL;
}

static bool is_trailing_blank(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\r';
}

bool unit_lines_next(struct unit_lines *lines, struct error *error)
{
    struct line_block *unread = &lines->unread;

    lines->text = NULL;
    if (unread->size == 0) {
        if (!lines_next(lines->source, BLOCK_SIZE, unread, error)) {
            return false;
        }
        if (unread->size == 0) {
            return true;
        }
        lines->nul = memchr(unread->text, '\0', unread->size);
    }

    char *text = unread->text;
    char *end = memchr(text, '\n', unread->size);

    unread->size -= (size_t)(end + 1 - text);
    unread->text = end + 1;
    lines->count++;
    if (lines->nul != NULL && lines->nul < end) {
        return unit_lines_fail(lines, error, "holds a NUL byte: the file is damaged, or not UTF-8");
    }

    while (end > text && is_trailing_blank(end[-1])) {
        end--;
    }
    *end = '\0';

    /* Such a file is all one line, so the first tells. */
    if (lines->count == 1 && strchr(text, '\r') != NULL) {
        return unit_lines_fail(lines, error, "lines end in a bare CR; convert them to LF or CRLF");
    }
    lines->text = text;
    lines->length = (size_t)(end - text);
    lines->lacks_line_end = unread->lacks_line_end;
    return true;
}

/* A fault on the way is an earlier unit's to report. */
static uint64_t count_lines_before(const char *path, uint64_t offset)
{
    struct error ignored;
    struct lines *earlier = lines_open(path, (struct byte_range){0, offset}, &ignored);
    struct line_block block;
    uint64_t count = 0;

    while (earlier != NULL && lines_next(earlier, MIB, &block, &ignored) && block.size > 0) {
        for (size_t i = 0; i < block.size; i++) {
            count += block.text[i] == '\n';
        }
    }
    lines_close(earlier);
    return count;
}

uint64_t unit_lines_number(const struct unit_lines *lines)
{
    uint64_t begin = lines->reading->unit->range.begin;
    uint64_t before = begin > 0 ? count_lines_before(lines->reading->path, begin) : 0;

    return larger(before + lines->count, 1);
}

void unit_lines_warn_if_cut(const struct unit_lines *lines)
{
    if (lines->lacks_line_end) {
        builder_warn(lines->reading->builder, "no_line_end",
                     "the last line has no line end, so it may be cut short", 0);
    }
}

bool unit_lines_fail(const struct unit_lines *lines, struct error *error, const char *format, ...)
{
    char cause[ERROR_TEXT_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return FAIL(error, "%s:%" PRIu64 ": %s", lines->reading->path, unit_lines_number(lines), cause);
}
