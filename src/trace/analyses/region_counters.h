/* Every hardware counter of the analysed application, by the functions of a list of regions.
 * The calls follow those of a struct analysis, and `state` is a struct region_counters.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_REGION_COUNTERS_H
#define SHARDPROF_TRACE_ANALYSES_REGION_COUNTERS_H

#include "trace/analyses/code_totals.h"

struct region_counters {
    const struct analysis_setup *setup;
    struct region_list *list; /* borrowed */
    uint64_t next_region;     /* the first that does not end before the latest piece */
    struct span_counters of_thread;
    struct code_totals of_rank;
    struct code_totals of_trace; /* the first word of a key is the function's value */
};

struct region_counters region_counters_make(const struct analysis_setup *setup,
                                            struct region_list *list);
void region_counters_free(struct region_counters *counters);

void region_counters_begin_thread(void *state, const struct place *place);
void region_counters_visit(void *state, const struct slice *slice);
bool region_counters_pack_rank(void *state, struct vector *bytes);
void region_counters_merge_rank(void *state, struct unpacker *bytes);
void region_counters_finish_rank(void *state, const struct place *place);
bool region_counters_pack_trace(void *state, struct vector *bytes);
void region_counters_merge_trace(void *state, struct unpacker *bytes);

#endif
