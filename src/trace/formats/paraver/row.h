/* The .row beside a trace, which names its nodes and threads. */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_ROW_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_ROW_H

#include "trace/records/names.h"

/* Adds to the names. Changes `text`, and does not keep it. */
void row_parse(char *text, struct names *names);

#endif
