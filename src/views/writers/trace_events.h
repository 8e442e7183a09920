/* Trace Event JSON, for Perfetto and chrome://tracing. Times are in microseconds. */
#ifndef SHARDPROF_VIEWS_WRITERS_TRACE_EVENTS_H
#define SHARDPROF_VIEWS_WRITERS_TRACE_EVENTS_H

#include "views/writers/json.h"

struct json trace_events_begin(FILE *stream);
void trace_events_end(struct json *json);

/* The caller adds the event's other members, and ends its object. */
void trace_event_begin(struct json *json, const char *name, const char *category, const char *phase,
                       uint64_t process, int thread);

#endif
