/* Every hardware counter in each OpenMP function: /function_counters and /function_rates. */
#include "base/memory.h"
#include "tables/code_tables.h"
#include "trace/analyses/region_counters.h"

static void *create(const struct analysis_setup *setup)
{
    struct region_counters *counters = allocate(1, sizeof *counters);

    *counters = region_counters_make(setup, setup->regions);
    return counters;
}

static void destroy(void *state)
{
    region_counters_free(state);
    free(state);
}

static void finish_trace(void *state)
{
    const struct region_counters *counters = state;

    code_totals_post(&counters->of_trace, counters->setup, &function_counters_table,
                     &function_rates_table);
}

const struct analysis function_counters_analysis = {
    .create = create,
    .destroy = destroy,
    .begin_thread = region_counters_begin_thread,
    .visit = region_counters_visit,
    .rank = {region_counters_pack_rank, region_counters_merge_rank},
    .finish_rank = region_counters_finish_rank,
    .trace = {region_counters_pack_trace, region_counters_merge_trace},
    .finish_trace = finish_trace,
};
