/* The arithmetic and the orders that the analyses' tables share. */
#ifndef SHARDPROF_TRACE_ANALYSES_TOTALS_H
#define SHARDPROF_TRACE_ANALYSES_TOTALS_H

#include <math.h>

#include "tables/trace_tables.h"

/* How a time is spread over the ranks that have any of it. */
struct rank_spread {
    uint64_t max;
    uint32_t max_rank;
    uint32_t count;
};

/* Adds ranks that come after all earlier ones, so that a tie goes to the lowest. */
void rank_spread_add(struct rank_spread *spread, struct rank_spread later);

/* The mean over `rank_count` ranks, over the largest. */
double rank_spread_balance(const struct rank_spread *spread, uint64_t sum, uint32_t rank_count);

/* NaN if the whole is 0: always the same NaN, which dividing 0 by 0 does not promise. */
static inline double fraction_of(double part, double whole)
{
    return whole != 0 ? part / whole : NAN;
}

/* A sum as tables hold it. */
static inline int64_t table_sum(uint64_t sum)
{
    return sum <= INT64_MAX ? (int64_t)sum : SUM_OVERFLOWED;
}

/* For sorting by several keys: the first of their THREE_WAY orders that is not 0. */
int first_difference(const int *orders, size_t count);

#endif
