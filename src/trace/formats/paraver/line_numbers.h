/* Turns what the workers' parsers met, each within its own stretches, into lines of the file. */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_LINE_NUMBERS_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_LINE_NUMBERS_H

#include "trace/formats/format.h"
#include "trace/formats/paraver/parser.h"

/* Collective. The number in the file of the earliest of the workers' places. A worker with no
 * place passes NULL. `stretches` holds the place of the last line of each of this worker's.
 */
uint64_t earliest_line(struct team *team, const struct vector *stretches,
                       const struct line_place *place);

/* Collective. Counts the lines that the parser did not read as they stand. */
void warn_of_lines(const struct trace_source *source, const struct vector *stretches,
                   const struct parser *parser);

#endif
