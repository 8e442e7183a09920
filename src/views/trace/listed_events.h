/* The values of /events that are the program's own, for `show` and the report alike. */
#ifndef SHARDPROF_TRACE_LISTED_EVENTS_H
#define SHARDPROF_TRACE_LISTED_EVENTS_H

#include "store/result.h"
#include "tables/code_tables.h"

/* Fills a table of struct event_row, with the value that held longest first. */
MUST_CHECK bool listed_events_read(const struct result *result, struct table *events,
                                   struct error *error);

#endif
