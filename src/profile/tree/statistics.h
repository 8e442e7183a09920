/* One node and metric over the threads of a run, and over runs. docs/analyses/call-trees.md has the
 * definitions. Values come one at a time, and a sum's zeros never do: so cost follows the values.
 */
#ifndef SHARDPROF_PROFILE_TREE_STATISTICS_H
#define SHARDPROF_PROFILE_TREE_STATISTICS_H

#include "profile/tree/cells.h"
#include "profile/tree/model.h"

/* All of these begin as zeros. */

struct spread {
    uint64_t count;
    double sum;
    double min;
    double max;
    double mean;
    double squares; /* of the distances from the mean */
};

struct over_threads {
    struct cell_key key;
    struct spread spread;
    uint32_t max_place;    /* of the first thread that has the maximum */
    uint32_t absent_place; /* of the first thread that has given no value */

    /* The rank being added, and those before it. */
    int32_t rank;
    uint32_t rank_threads;
    double rank_sum;
    double rank_max;
    double greatest_rank_sum;
    double sum_of_maxima;
    double sum_of_means;
};

struct over_runs {
    struct cell_key key;
    struct spread spread;
};

struct run_thread {
    int32_t rank;
    int32_t thread;
    uint32_t rank_threads; /* how many its rank has */
};

struct run_shape {
    const struct run_thread *threads; /* by rank and thread */
    uint32_t thread_count;
    uint32_t rank_count;
    bool has_imbalance;
};

struct metric_rules {
    bool is_summable;     /* a thread without a value has zero, and not an unknown one */
    enum combine combine; /* the metric's own, or that of --merge-by */
};

void spread_add(struct spread *spread, double value);

/* The same values, and enough zeros to make `count`. */
struct spread spread_with_zeros(struct spread spread, uint64_t count);

/* Of at least one value. */
double spread_mean(const struct spread *spread);

/* `place` is the thread's in the run. Give them in rising order. */
void over_threads_add(struct over_threads *sums, const struct run_shape *run, uint32_t place,
                      double value);

/* Both need at least one value. The first leaves the row's `run` 0. */
struct statistics_row over_threads_finish(struct over_threads *sums, const struct run_shape *run,
                                          struct metric_rules rules);
struct ensemble_row over_runs_finish(const struct over_runs *sums, struct metric_rules rules);

#endif
