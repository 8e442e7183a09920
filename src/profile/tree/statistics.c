#include "profile/tree/statistics.h"

#include <math.h>

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

/* Welford's update, which loses nothing to cancellation when the values lie close together. */
void spread_add(struct spread *spread, double value)
{
    if (spread->count == 0) {
        *spread = (struct spread){1, value, value, value, value, 0};
        return;
    }

    double distance = value - spread->mean;
    spread->count++;
    spread->sum += value;
    spread->min = lesser(spread->min, value);
    spread->max = greater(spread->max, value);
    spread->mean += distance / (double)spread->count;
    spread->squares += distance * (value - spread->mean);
}

struct spread spread_with_zeros(struct spread spread, uint64_t count)
{
    if (spread.count < count) {
        double zeros = (double)(count - spread.count);
        spread.squares += spread.mean * spread.mean * (double)spread.count * zeros / (double)count;
        spread.mean *= (double)spread.count / (double)count;
        spread.min = lesser(spread.min, 0);
        spread.max = greater(spread.max, 0);
        spread.count = count;
    }
    return spread;
}

/* Held between the bounds, which the rounding of the sum could otherwise pass. */
double spread_mean(const struct spread *spread)
{
    return greater(spread->min, lesser(spread->sum / (double)spread->count, spread->max));
}

static double deviation_of(const struct spread *spread)
{
    return spread->squares > 0 ? sqrt(spread->squares / (double)spread->count) : 0;
}

static double combined(const struct spread *spread, enum combine combine)
{
    switch (combine) {
    case COMBINE_MIN:
        return spread->min;
    case COMBINE_MAX:
        return spread->max;
    case COMBINE_MEAN:
        return spread_mean(spread);
    default:
        return spread->sum;
    }
}

static void close_rank(struct over_threads *sums)
{
    sums->greatest_rank_sum = greater(sums->greatest_rank_sum, sums->rank_sum);
    sums->sum_of_maxima += sums->rank_max;
    sums->sum_of_means += sums->rank_sum / sums->rank_threads;
    sums->rank_sum = 0;
    sums->rank_max = 0;
}

void over_threads_add(struct over_threads *sums, const struct run_shape *run, uint32_t place,
                      double value)
{
    const struct run_thread *thread = &run->threads[place];

    if (sums->spread.count > 0 && thread->rank != sums->rank) {
        close_rank(sums);
    }
    sums->rank = thread->rank;
    sums->rank_threads = thread->rank_threads;
    sums->rank_sum += value;
    sums->rank_max = greater(sums->rank_max, value);

    if (sums->spread.count == 0 || value > sums->spread.max) {
        sums->max_place = place;
    }
    sums->absent_place += place == sums->absent_place;
    spread_add(&sums->spread, value);
}

struct statistics_row over_threads_finish(struct over_threads *sums, const struct run_shape *run,
                                          struct metric_rules rules)
{
    const struct spread *present = &sums->spread;
    struct spread all = spread_with_zeros(*present, rules.is_summable ? run->thread_count : 0);
    uint32_t max_place = all.max > present->max ? sums->absent_place : sums->max_place;
    struct statistics_row row = {
        .node = sums->key.node,
        .metric = sums->key.metric,
        .present = (int32_t)present->count,
        .combined = combined(present, rules.combine),
        .sum = all.sum,
        .min = all.min,
        .max = all.max,
        .mean = spread_mean(&all),
        .stddev = deviation_of(&all),
        .max_rank = run->threads[max_place].rank,
        .max_thread = run->threads[max_place].thread,
        .rank_imbalance = NAN,
        .thread_imbalance = NAN,
    };

    if (run->has_imbalance && rules.is_summable && present->min > 0) {
        close_rank(sums);
        row.rank_imbalance = greater(1, sums->greatest_rank_sum * run->rank_count / all.sum);
        row.thread_imbalance = greater(1, sums->sum_of_maxima / sums->sum_of_means);
    }
    return row;
}

struct ensemble_row over_runs_finish(const struct over_runs *sums, struct metric_rules rules)
{
    const struct spread *spread = &sums->spread;

    return (struct ensemble_row){
        .node = sums->key.node,
        .metric = sums->key.metric,
        .count = (int64_t)spread->count,
        .combined = combined(spread, rules.combine),
        .min = spread->min,
        .mean = spread_mean(spread),
        .max = spread->max,
        .stddev = deviation_of(spread),
    };
}
