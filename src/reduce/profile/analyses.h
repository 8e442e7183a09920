/* The three passes over the values: by thread, by run, and across runs.
 *
 * Each takes the routed pieces of its own groups, posts its table, and leaves the pieces of the
 * next pass. Sums run in input order within a thread, and then by run, rank and thread, wherever
 * the groups were cut. No pass talks to another worker.
 */
#ifndef SHARDPROF_REDUCE_PROFILE_ANALYSES_H
#define SHARDPROF_REDUCE_PROFILE_ANALYSES_H

#include "reduce/profile/unite.h"

/* The groups of each pass, alike on every worker, with the weights that profile_route() takes. */
struct groups {
    struct vector thread_weights; /* a group is a thread */

    struct vector run_ranges; /* of struct node_ranges, for each run */
    struct vector run_weights;
    struct vector group_runs; /* of int32_t: the run of each of those groups */

    struct node_ranges ensemble_ranges;
    struct vector ensemble_weights;
};

/* Runs are cut into ranges of nodes, so that workers share a large run, and so that the sums of a
 * range fit the memory.
 */
struct groups groups_make(const struct job *job, const struct united *united);
void groups_free(struct groups *groups);

struct analysis {
    struct job *job;
    const struct united *united;
    const struct groups *groups;
};

/* Sums each thread's records, derives metrics, and posts /ranks/N/values. */
void analyse_threads(const struct analysis *analysis, struct pieces *records,
                     struct pieces *thread_values);

/* Posts /statistics. Leaves no pieces unless there are several runs. */
void analyse_runs(const struct analysis *analysis, struct pieces *thread_values,
                  struct pieces *run_values);

/* Posts /ensemble. */
void analyse_ensemble(const struct analysis *analysis, struct pieces *run_values);

#endif
