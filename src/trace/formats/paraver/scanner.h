/* Turns record lines into their integers.
 *
 * The portable scanner reads any line, and words every error. A vector scanner reads only plain
 * lines (digits and single colons) and stops before any other, which the portable one then gets.
 * So the two cannot differ in what they refuse.
 */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_SCANNER_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_SCANNER_H

#include <stdint.h>

#include "base/error.h"
#include "base/vector.h"

enum {
    SCAN_SIZE = 4096, /* of the text that a vector scanner takes at once: its output stays in L1 */
    SCAN_SLACK = 64,  /* for vector stores past the last field */
    MOST_SCANNERS = 3,
};

struct scanned_lines {
    size_t size; /* of the text that the lines took */
    size_t line_count;
    uint16_t line_ends[SCAN_SIZE / 2 + SCAN_SLACK]; /* one past each line's last field */
    uint64_t fields[SCAN_SIZE / 2 + SCAN_SLACK];
};

/* Scans the plain lines at the start of `text`, perhaps none. The text ends in '\n' and has the
 * margins of input/lines.h.
 */
typedef void vector_scanner(const char *text, size_t size, struct scanned_lines *lines);

/* Those that this processor can run, the fastest first. The last is NULL, for the portable one. */
size_t scanners_for_this_processor(vector_scanner *scanners[MOST_SCANNERS]);

/* Replaces `fields`, a VECTOR_OF(uint64_t), by those of a line without its line end and outer
 * blanks. A negative number is given in two's complement. The error names no place.
 */
MUST_CHECK bool scan_line(const char *line, size_t length, struct vector *fields,
                          struct error *error);

#endif
