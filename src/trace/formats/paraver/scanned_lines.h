/* The integers of a few kilobytes of record lines, as a vector scanner gives them. */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_SCANNED_LINES_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_SCANNED_LINES_H

#include <stddef.h>
#include <stdint.h>

enum {
    SCAN_SIZE = 4096, /* of the text that a vector scanner takes at once: its output stays in L1 */
    SCAN_SLACK = 64,  /* for vector stores past the last field */
};

struct scanned_lines {
    size_t size; /* of the text that the lines took */
    size_t line_count;
    uint16_t line_ends[SCAN_SIZE / 2 + SCAN_SLACK]; /* one past each line's last field */
    uint64_t fields[SCAN_SIZE / 2 + SCAN_SLACK];
};

#endif
