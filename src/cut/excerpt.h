/* The part of a trace that a cut keeps. */
#ifndef SHARDPROF_CUT_EXCERPT_H
#define SHARDPROF_CUT_EXCERPT_H

#include "cut/kept_ranks.h"
#include "trace/records/meanings.h"
#include "trace/records/windows.h"

struct excerpt {
    const struct meanings *meanings; /* borrowed */
    struct kept_ranks ranks;
    struct interval window; /* until the trace has been read, it may end after the trace does */
    bool keeps_only_bursts;
    uint64_t shortest_burst;
};

#endif
