/* Paraver traces: a .prv, plain or compressed, with its .pcf and .row. */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_PARAVER_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_PARAVER_H

#include "trace/formats/format.h"

extern const struct trace_format paraver_format;

#endif
