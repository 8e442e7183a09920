/* The instructions and cycles of some threads' useful time, and the rates that follow from them. */
#ifndef SHARDPROF_TRACE_ANALYSES_RATES_H
#define SHARDPROF_TRACE_ANALYSES_RATES_H

#include "tables/trace_tables.h"

#define MOST_GIGAHERTZ 10.0

/* Each figure is NaN if the trace lacks a counter that it needs, or if it cannot be true. */
struct rates {
    double instructions; /* scaled from their live time to all useful time */
    double cycles;
    double ipc;
    double gigahertz;

    bool has_garbage; /* in instructions or cycles */
    bool has_garbage_cycles;
    double impossible_gigahertz; /* what the clock would have been, or 0 */
};

struct rates rates_of(const struct thread_row *threads, size_t count);

#endif
