/* The first line of a .prv: the trace's length, its time unit, and its processes and threads. */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_HEADER_LINE_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_HEADER_LINE_H

#include "base/error.h"
#include "trace/records/header.h"

/* `line` has no line end. The error names no file. Free the header whatever this returns. */
MUST_CHECK bool header_line_parse(struct trace_header *header, const char *line,
                                  struct error *error);

#endif
