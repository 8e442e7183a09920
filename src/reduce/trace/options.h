/* The settings that only a trace has. */
#ifndef SHARDPROF_REDUCE_TRACE_OPTIONS_H
#define SHARDPROF_REDUCE_TRACE_OPTIONS_H

#include "reduce/trace/window_options.h"

struct trace_options {
    int64_t bins;
    int64_t application;
    bool keeps_records;
    bool skips_bad_lines;
    bool skips_replay;
    uint64_t eager_limit;
    const char *by_event; /* borrowed */
    struct window_options window;
};

extern const struct flag trace_flags[];

struct trace_options trace_options_make(void);
MUST_CHECK bool trace_options_check(const struct trace_options *options, struct error *error);

#endif
