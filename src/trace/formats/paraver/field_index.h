/* Finds the fields of a few kilobytes of plain lines with AVX2: the first pass of that vector
 * scanner, and all that the skimmer needs of most lines.
 */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_FIELD_INDEX_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_FIELD_INDEX_H

#include <stdbool.h>

#include "trace/formats/paraver/scanned_lines.h"

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

/* Field i lies between starts[i] and the separator before starts[i + 1]. After the last, 16 more
 * starts are the same.
 */
struct field_index {
    uint16_t starts[SCAN_SIZE / 2 + SCAN_SLACK];
};

/* Takes what a vector scanner does, and sets the count and the ends of the lines. */
void field_index_build(struct field_index *index, const char *text, size_t size,
                       struct scanned_lines *lines);

/* Whether one of all its fields has more than `digits`. */
bool field_index_has_longer(const struct field_index *index, size_t field_count, size_t digits);

#endif
