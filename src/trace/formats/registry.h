/* Every trace format, in the order in which they are offered a path. */
#ifndef SHARDPROF_TRACE_FORMATS_REGISTRY_H
#define SHARDPROF_TRACE_FORMATS_REGISTRY_H

#include "trace/formats/format.h"

enum {
    NO_TRACE_FORMAT = -1
};

/* The number of the format that recognises the path as a whole trace, or NO_TRACE_FORMAT. */
int trace_format_recognise(const char *path);

/* The same among the formats that have parts, for one file of a trace. */
int trace_format_of_part(const char *path);

const struct trace_format *trace_format_at(int number) NEVER_NULL;

#endif
