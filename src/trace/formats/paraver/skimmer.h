/* Finds the lines of a text that a cut can do without, at a fraction of the cost of parsing them.
 *
 * These are the states and messages outside the window, and each line of events there that another
 * with the same object and types outdoes by lying nearer. A line is left out only if parsing it
 * would give neither an error nor a warning.
 */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_SKIMMER_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_SKIMMER_H

#include "trace/formats/paraver/record_lines.h"

struct skimmer;

/* Consecutive lines of the text. */
struct needed_lines {
    uint32_t start;
    uint32_t end;
    uint32_t earlier_lines;
};

/* NULL if the processor or the build lacks AVX2. Release it with free(). */
struct skimmer *skimmer_create(const struct line_rules *rules);

/* Replaces a VECTOR_OF(struct needed_lines) by what the recorder's filter needs of the text, which
 * ends in '\n' and has the margins of input/lines.h. The last of them end with the text, and may be
 * none.
 */
void skimmer_skim(struct skimmer *skimmer, struct recorder *recorder, const char *text, size_t size,
                  struct vector *needed);

#endif
