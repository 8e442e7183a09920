/* reduce --dry-run: the plan, and the resources to ask of Slurm, on standard output. */
#ifndef SHARDPROF_REDUCE_DRY_RUN_H
#define SHARDPROF_REDUCE_DRY_RUN_H

#include "reduce/job.h"

/* What a driver knows once it has planned, besides the inputs in job->provenance. */
struct workload {
    uint64_t own_bytes;    /* that this worker would read, as stored */
    uint64_t most_workers; /* that could be kept busy */
    uint64_t trace_ranks;  /* 0 for profiles */
};

/* Collective. Worker 0 prints. */
void dry_run_report(struct job *job, struct workload workload);

#endif
