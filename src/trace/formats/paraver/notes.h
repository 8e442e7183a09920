/* The few lines of a .prv's body that are not records: communicators and the cutter's notes.
 *
 * Any worker may meet them. They travel to worker 0 as packed text, and are read there.
 */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_NOTES_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_NOTES_H

#include <stdint.h>

#include "base/error.h"
#include "trace/records/trace.h"

/* A cut's comment, which keeps the header's `has_only_operators`. */
#define NOTE_ONLY_OPERATORS "#shardprof: the host's states cover only operators"

/* Whether the line, which is not empty, begins as a note or a comment does. */
bool notes_owns_line(const char *line, size_t length);

/* Checks such a line and, unless it is a mere comment, appends it to a VECTOR_OF(char). `order`
 * rises through the file. The error names no place.
 */
MUST_CHECK bool notes_pack_line(const char *line, size_t length, uint64_t order,
                                struct vector *packed, struct error *error);

/* Reads the packed lines of all workers, in file order, into the trace. */
void notes_unpack(const struct vector *packed, struct trace *trace);

#endif
