/* The workers agree on one numbering of nodes, metrics and threads. */
#ifndef SHARDPROF_REDUCE_PROFILE_UNITE_H
#define SHARDPROF_REDUCE_PROFILE_UNITE_H

#include "profile/tree/local_profile.h"
#include "profile/tree/statistics.h"
#include "reduce/profile/plan.h"

struct united_metric {
    struct metric_rules rules;
    int32_t stored_number; /* in /metrics, or NO_METRIC if it is not selected */
};

struct united_run {
    struct run_shape shape;
    uint32_t first_thread; /* among the threads of all runs */
    uint64_t cell_count;   /* that the readers gave */
    const struct rule *rules;
    size_t rule_count;
    int32_t summarised_ranks; /* those that its one thread stands for, or 0 */
};

/* What every worker knows of the whole input. Names stay with worker 0. */
struct united {
    struct vector parents; /* of int32_t, for each node */
    struct vector metrics; /* of struct united_metric */
    struct vector threads; /* of struct thread_tally, by run, rank and thread */
    struct vector runs;    /* of struct united_run, which point into the next two */
    struct vector run_threads;
    struct vector rules;
};

struct united united_make(void);
void united_free(struct united *united);

/* Collective. Fills `united`, and posts the tables of runs, threads, nodes and metrics.
 *
 * Afterwards the local profile's cells and the outbox's rows are in the common numbers, a piece's
 * group is a place in united->threads, and its order is the worker that read it.
 */
MUST_CHECK bool profile_unite(struct job *job, const struct profile_plan *plan,
                              struct local_profile *local, struct united *united,
                              struct error *error);

#endif
