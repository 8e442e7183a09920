#include "views/profile/tally.h"

#include <math.h>

static double combine_values(const struct tally *tally, double value, enum combine combine)
{
    switch (tally->run_count > 1 ? combine : COMBINE_SUM) {
    case COMBINE_MIN:
        return fmin(tally->value, value);
    case COMBINE_MAX:
        return fmax(tally->value, value);
    case COMBINE_MEAN:
        return tally->value + (value - tally->value) / tally->run_count;
    default:
        return tally->value + value;
    }
}

void tally_add(struct tally *tally, const struct statistics_row *row, enum combine combine)
{
    tally->run_count++;
    tally->present += row->present;
    tally->value = combine_values(tally, row->combined, combine);

    if (tally->run_count == 1 || row->max > tally->max) {
        tally->max = row->max;
        tally->max_run = row->run;
        tally->max_rank = row->max_rank;
        tally->max_thread = row->max_thread;
    }
    if (!isnan(row->rank_imbalance)) {
        tally->balanced_sum += row->sum;
        tally->rank_imbalance_sum += row->sum * row->rank_imbalance;
    }
    if (!isnan(row->thread_imbalance)) {
        tally->threaded_sum += row->sum;
        tally->thread_imbalance_sum += row->sum * row->thread_imbalance;
    }
}

double tally_rank_imbalance(const struct tally *tally)
{
    return tally->balanced_sum != 0 ? tally->rank_imbalance_sum / tally->balanced_sum : NAN;
}

double tally_thread_imbalance(const struct tally *tally)
{
    return tally->threaded_sum != 0 ? tally->thread_imbalance_sum / tally->threaded_sum : NAN;
}
