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
#include "trace/formats/paraver/scanned_lines.h"

enum {
    MOST_SCANNERS = 3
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
