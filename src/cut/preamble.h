/* What comes before a cut's records: the header, the communicators and the cutter's notes. */
#ifndef SHARDPROF_CUT_PREAMBLE_H
#define SHARDPROF_CUT_PREAMBLE_H

#include "cut/excerpt.h"
#include "trace/records/trace.h"

/* On worker 0. Appends them to a VECTOR_OF(char). The notes name the input by `path`. */
void preamble_write(const struct trace *trace, const struct excerpt *excerpt, const char *path,
                    struct vector *text);

#endif
