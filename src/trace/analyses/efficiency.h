/* The POP efficiencies of one trace, in all three models. docs/analyses/efficiencies.md has the
 * formulas. */
#ifndef SHARDPROF_TRACE_ANALYSES_EFFICIENCY_H
#define SHARDPROF_TRACE_ANALYSES_EFFICIENCY_H

#include "tables/trace_tables.h"
#include "trace/analyses/devices.h"

struct efficiency_inputs {
    const struct thread_row *threads; /* the CPU threads of one application, by rank and thread */
    size_t thread_count;
    const struct devices *devices; /* or NULL */
    bool has_mpi;
    double analysed_ns;
    double ideal_duration_ns; /* both NaN without a finished replay */
    double ideal_compute_ns;
    bool has_only_operators; /* trace/records/header.h */
};

/* Appends the rows of /efficiency. */
void efficiency_compute(const struct efficiency_inputs *inputs, struct table *table);

#endif
