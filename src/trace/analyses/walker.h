/* Leads the analyses through the threads of a shard. */
#ifndef SHARDPROF_TRACE_ANALYSES_WALKER_H
#define SHARDPROF_TRACE_ANALYSES_WALKER_H

#include "trace/analyses/analysis.h"

struct running_analysis {
    const struct analysis *analysis;
    void *state;
};

struct walker {
    const struct analysis_setup *setup;
    struct shard *shard;
    size_t buffer_budget;      /* for each cursor */
    struct vector analyses;    /* of struct running_analysis */
    struct place place;        /* the latest that was visited */
    struct vector thread_rows; /* of the threads visited so far, without their names */
    struct table function_rows;
    struct vector bursts;
    struct call_events *call_events;
};

/* Begins the shard's last pass. The setup and the shard are borrowed. */
struct walker walker_make(const struct analysis_setup *setup, struct shard *shard,
                          size_t buffer_budget);
void walker_free(struct walker *walker);

/* Visits this worker's threads of one rank, from index `first` to before `end`. Ranks must rise.
 * The driver then merges and finishes the rank.
 */
void walker_visit_rank(struct walker *walker, uint32_t rank, uint32_t first, uint32_t end);

/* After the last rank. The driver then merges and finishes the trace. */
void walker_leave_trace(struct walker *walker);

#endif
