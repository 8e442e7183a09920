/* The settings that only a trace has. */
#ifndef SHARDPROF_REDUCE_TRACE_OPTIONS_H
#define SHARDPROF_REDUCE_TRACE_OPTIONS_H

#include "base/flags.h"
#include "trace/records/events.h"

struct time_window {
    bool is_given;
    uint64_t start;
    uint64_t end; /* UINT64_MAX for the trace's end */
};

struct trace_options {
    int64_t bins;
    int64_t application;
    bool keeps_records;
    bool skips_bad_lines;
    bool skips_replay;
    uint64_t eager_limit;

    struct time_window window;
    struct event_choice from_event;
    struct event_choice to_event;
    bool region_of_interest;
};

extern const struct flag trace_flags[];

struct trace_options trace_options_make(void);
MUST_CHECK bool trace_options_check(const struct trace_options *options, struct error *error);

/* Appends the window flags to a VECTOR_OF(char), spelt alike for equal windows. */
void trace_options_describe_window(const struct trace_options *options, struct vector *text);

#endif
