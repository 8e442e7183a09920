/* The texts of a cut's .pcf and .row, on worker 0.
 *
 * An input that has such files keeps all that they say, colours and comments too. For any other,
 * they are written from the trace's labels and names. Texts are a VECTOR_OF(char).
 */
#ifndef SHARDPROF_CUT_SIDE_FILES_H
#define SHARDPROF_CUT_SIDE_FILES_H

#include "cut/kept_ranks.h"
#include "trace/records/trace.h"

void pcf_write(const struct labels *labels, struct vector *text);
void row_write(const struct trace *trace, struct vector *text);

/* Removes the names of the applications, tasks and threads that are left out. */
void row_narrow(const struct kept_ranks *ranks, struct vector *text);

#endif
