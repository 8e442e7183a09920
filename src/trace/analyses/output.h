/* Where the analyses put their finished rows and their warnings. */
#ifndef SHARDPROF_TRACE_ANALYSES_OUTPUT_H
#define SHARDPROF_TRACE_ANALYSES_OUTPUT_H

#include "base/outbox.h"
#include "base/warnings.h"
#include "trace/analyses/place.h"

/* Both are borrowed. */
struct analysis_output {
    struct outbox *outbox;
    struct warnings *warnings;
};

/* Moves the table's rows to the outbox. A table of a rank's group goes under the rank of `place`,
 * which may be NULL for any other table.
 */
void output_post(struct analysis_output output, struct table *table, const struct place *place);

/* The same, but only once it holds enough rows for a chunk. */
void output_post_if_full(struct analysis_output output, struct table *table,
                         const struct place *place);

/* Counts a warning at a thread, and at `time` unless that is UINT64_MAX. */
void output_warn(struct analysis_output output, const struct place *place, const char *kind,
                 const char *message, uint64_t count, uint64_t time);

#endif
