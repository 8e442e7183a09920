/* The .pcf beside a trace, which names its states, event types and event values. */
#ifndef SHARDPROF_TRACE_FORMATS_PARAVER_PCF_H
#define SHARDPROF_TRACE_FORMATS_PARAVER_PCF_H

#include "trace/records/labels.h"

/* Those outside any section, and those of STATES or EVENT_TYPE that make no sense. */
struct unread_lines {
    uint64_t count;
    uint64_t first; /* its number, from 1 */
};

/* Adds to the labels. Changes `text`, and does not keep it. */
struct unread_lines pcf_parse(char *text, struct labels *labels);

#endif
