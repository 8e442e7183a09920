/* The regions of each OpenMP function, summed over ranks: /functions.
 * All sums are integers, so the order in which workers merge them changes no bit.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_FUNCTION_SUMMARY_H
#define SHARDPROF_TRACE_ANALYSES_FUNCTION_SUMMARY_H

#include "trace/analyses/survey.h"

struct function_total {
    struct region_function function;
    uint64_t instances;
    uint64_t time;
    uint64_t useful;
    uint64_t useful_max; /* the sum of each region's */
    uint64_t mean_whole; /* the sum of each rank's useful time over its threads, */
    uint64_t mean_parts; /* and its fractions, in units of 2^-32 */
    struct rank_spread ranks;
};

/* Adds one rank's total to a MAP_OF(struct function_total, uint64_t). Ranks must rise. */
void function_summary_add_rank(struct map *summary, struct function_total total,
                               const struct survey *survey);

/* Adds the total of later ranks. */
void function_summary_merge(struct map *summary, const struct function_total *later);

void function_summary_post(struct map *summary, struct survey *survey);

#endif
