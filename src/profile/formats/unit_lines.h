/* The lines of a unit, one at a time, plain or gzip.
 *
 *     struct unit_lines lines;
 *     bool ok = unit_lines_open(&lines, reading, error);
 *     while (ok && (ok = unit_lines_next(&lines, error)) && lines.text != NULL) {
 *         ok = parse(lines.text) || unit_lines_fail(&lines, error, "expected a number");
 *     }
 *     unit_lines_close(&lines);
 */
#ifndef SHARDPROF_PROFILE_FORMATS_UNIT_LINES_H
#define SHARDPROF_PROFILE_FORMATS_UNIT_LINES_H

#include "input/lines.h"
#include "profile/formats/format.h"

struct unit_lines {
    /* The line, without its line end and trailing blanks, and NULL after the last. It ends in a NUL
     * and holds no other. It is the caller's to change until the next call.
     */
    char *text;
    size_t length;
    bool lacks_line_end; /* it is the file's last, and may be cut short */

    const struct reading *reading;
    struct lines *source;
    struct line_block unread;
    const char *nul; /* the first in the block, or NULL */
    uint64_t count;  /* given so far */
};

/* Close it whether or not this succeeds. */
MUST_CHECK bool unit_lines_open(struct unit_lines *lines, const struct reading *reading,
                                struct error *error);
void unit_lines_close(struct unit_lines *lines);

MUST_CHECK bool unit_lines_next(struct unit_lines *lines, struct error *error);

/* The number in the file, from 1, of the line given last. This reads all that precedes the unit's
 * range, so it is for errors and rare warnings.
 */
uint64_t unit_lines_number(const struct unit_lines *lines);

/* Warns if the line lacks its line end. For a line whose last number may have lost digits. */
void unit_lines_warn_if_cut(const struct unit_lines *lines);

/* Sets the error to "PATH:LINE: cause". Returns false. */
bool unit_lines_fail(const struct unit_lines *lines, struct error *error, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
