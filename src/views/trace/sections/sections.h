/* The ranked lists of a trace's summary: functions, calls, call sites and ranks. */
#ifndef SHARDPROF_VIEWS_TRACE_SECTIONS_SECTIONS_H
#define SHARDPROF_VIEWS_TRACE_SECTIONS_SECTIONS_H

#include "views/writers/section.h"
#include "views/trace/summary.h"

struct page {
    struct screen screen;
    const struct trace_summary *summary;
    size_t top; /* rows in each list */
};

/* A list with nothing to show is left out. */
void print_sections(const struct page *page);

#endif
