/* The regions of each OpenMP function, summed over ranks: /functions.
 * All sums are integers, so the order in which workers merge them changes no bit.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_FUNCTION_SUMMARY_H
#define SHARDPROF_TRACE_ANALYSES_FUNCTION_SUMMARY_H

#include "trace/analyses/analysis.h"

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

struct function_summary {
    const struct labels *labels;
    uint64_t analysed_time;
    uint32_t rank_count;
    struct analysis_output output;
    struct map totals; /* of struct function_total */
};

struct function_summary function_summary_make(const struct analysis_setup *setup);
void function_summary_free(struct function_summary *summary);

/* Adds the total of the place's rank. Ranks must rise. */
void function_summary_add_rank(struct function_summary *summary, struct function_total total,
                               const struct place *place);

/* Adds the total of later ranks. */
void function_summary_merge(struct function_summary *summary, const struct function_total *later);

void function_summary_post(struct function_summary *summary);

#endif
