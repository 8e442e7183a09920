/* The sections of `shardprof show` for a trace.
 *
 * To add one, define it in a file here, declare it below, and list it in ../summary_view.c.
 */
#ifndef SHARDPROF_VIEWS_TRACE_SECTIONS_SECTIONS_H
#define SHARDPROF_VIEWS_TRACE_SECTIONS_SECTIONS_H

#include "tables/code_tables.h"
#include "views/trace/summary.h"
#include "views/writers/section.h"

struct trace_page {
    struct screen screen;
    const struct result *result; /* for the tables that the summary does not hold */
    const struct trace_summary *summary;
    enum pop_model model;
    size_t top; /* rows in each list */
};

/* Prints a heading and what is under it, or nothing if it has nothing to show. */
typedef bool trace_section(const struct trace_page *page, struct error *error);

trace_section print_trace_overview;
trace_section print_trace_efficiency;
trace_section print_trace_phases;
trace_section print_trace_event_efficiency;
trace_section print_trace_gpus;
trace_section print_trace_functions;
trace_section print_trace_calls;
trace_section print_trace_loads;
trace_section print_trace_hosts;
trace_section print_trace_late_ranks;
trace_section print_trace_sites;
trace_section print_trace_events;
trace_section print_trace_samples;
trace_section print_trace_gaps;

/* Each adds a cell. An efficiency has a colour that says how good it is. */
void add_time_cell(struct grid *grid, double time_ns);
void add_share_cell(struct grid *grid, double fraction);
void add_efficiency_cell(struct grid *grid, double fraction);
void add_rate_cell(struct grid *grid, double rate);

/* "CALL in FUNCTION at LOCATION", of which any may be "". The location is never cut. */
void add_code_cell(struct grid *grid, const char *call, const char *function, const char *location);

/* Whether a row is shown of a list of `count` that gives as many from each end. */
bool is_near_an_end(const struct trace_page *page, size_t index, size_t count);

#endif
