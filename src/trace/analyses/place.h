/* Where in the trace the analyses are. */
#ifndef SHARDPROF_TRACE_ANALYSES_PLACE_H
#define SHARDPROF_TRACE_ANALYSES_PLACE_H

#include <stdbool.h>
#include <stdint.h>

#include "trace/records/header.h"

struct place {
    uint32_t rank;
    uint32_t thread;
    enum thread_kind kind;
    uint32_t thread_count;  /* of the rank's CPU threads, or 1 if it has none */
    bool is_in_application; /* the one that the tables of the whole trace are for */
    bool has_readings;

    /* The begin of the thread's first state, or 0. A cutter may set every event type to 0 there,
     * which closes nothing and loses nothing.
     */
    uint64_t start;
};

#endif
