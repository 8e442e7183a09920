/* How far a trace's records reach, to tell a whole trace from one that lost its tail. */
#ifndef SHARDPROF_TRACE_ANALYSES_EXTENT_H
#define SHARDPROF_TRACE_ANALYSES_EXTENT_H

#include <stdbool.h>
#include <stdint.h>

/* Of all applications, whatever the windows. */
struct extent {
    uint64_t latest_start;  /* of any state or event: a sorted file is whole up to here */
    uint64_t latest_work;   /* the latest end of a Running state */
    uint64_t threads;       /* that have records */
    uint64_t short_threads; /* those whose records stop before the header's end */
    uint64_t ranks;         /* the same two, of first threads alone */
    uint64_t short_ranks;
};

/* Whether `time` is too far before `end` for the rounding of a header or the exit of a run. */
bool falls_short(uint64_t time, uint64_t end);

bool extent_lost_tail(const struct extent *extent, uint64_t header_end);

#endif
