#include "trace/analyses/totals.h"

#include "base/integers.h"

void rank_spread_add(struct rank_spread *spread, struct rank_spread later)
{
    if (spread->count == 0 || later.max > spread->max) {
        spread->max = later.max;
        spread->max_rank = later.max_rank;
    }
    spread->count += later.count;
}

double rank_spread_balance(const struct rank_spread *spread, uint64_t sum, uint32_t rank_count)
{
    return fraction_of((double)sum / rank_count, (double)spread->max);
}

int first_difference(const int *orders, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (orders[i] != 0) {
            return orders[i];
        }
    }
    return 0;
}
