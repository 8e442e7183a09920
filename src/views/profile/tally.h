/* One node and metric over several runs, from their rows of /statistics. It begins as zeros. */
#ifndef SHARDPROF_VIEWS_PROFILE_TALLY_H
#define SHARDPROF_VIEWS_PROFILE_TALLY_H

#include "profile/tree/statistics.h"

struct tally {
    double value;      /* the runs' values by the metric's rule, as /ensemble has them */
    int32_t run_count; /* of those that have a value */
    int64_t present;   /* threads that have one */

    /* The thread with the greatest value. */
    int32_t max_run;
    int32_t max_rank;
    int32_t max_thread;
    double max;

    /* Sums over the runs that have an imbalance, for the functions below. */
    double balanced_sum;
    double rank_imbalance_sum;
    double threaded_sum;
    double thread_imbalance_sum;
};

void tally_add(struct tally *tally, const struct statistics_row *row, enum combine combine);

/* Max / mean, or NaN. Of several runs, the mean in which each weighs as much as its value. */
double tally_rank_imbalance(const struct tally *tally);
double tally_thread_imbalance(const struct tally *tally);

#endif
