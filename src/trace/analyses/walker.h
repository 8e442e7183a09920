/* Leads the analyses through the threads of a shard. */
#ifndef SHARDPROF_TRACE_ANALYSES_WALKER_H
#define SHARDPROF_TRACE_ANALYSES_WALKER_H

#include "trace/analyses/analysis.h"

struct running_analysis {
    const struct analysis *analysis;
    void *state;
};

struct walker {
    struct survey *survey;
    struct shard *shard;
    struct vector analyses;    /* of struct running_analysis */
    struct vector thread_rows; /* of the threads visited so far, without their names */
    struct vector bursts;
};

/* Rewinds the shard. Both arguments are borrowed. */
struct walker walker_make(struct survey *survey, struct shard *shard);
void walker_free(struct walker *walker);

/* Visits this worker's threads of one rank, from index `first` to before `end`. Ranks must rise.
 * The driver then runs the analyses' rank mergers.
 */
void walker_visit_rank(struct walker *walker, uint32_t rank, uint32_t first, uint32_t end);

/* After the last rank. The driver then runs the analyses' run mergers. */
void walker_leave_run(struct walker *walker);

#endif
