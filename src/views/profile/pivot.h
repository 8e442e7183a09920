/* Values for many metrics or groups at once: a row for each node, and a column for each metric of
 * each group that has values. Only cells that are not zero are held.
 */
#ifndef SHARDPROF_VIEWS_PROFILE_PIVOT_H
#define SHARDPROF_VIEWS_PROFILE_PIVOT_H

#include "base/map.h"
#include "views/profile/subset.h"
#include "views/profile/tally.h"

struct column_key {
    int32_t metric;
    int32_t group;
};

struct pivot_column {
    struct column_key key;
    struct metric_rules rules;
    int32_t run_count; /* of those in the group that have any value of the metric */
    int32_t latest_run;
};

struct pivot_cell {
    int32_t node;
    struct column_key key;
    struct tally tally;
    struct spread over_runs;

    /* Over the threads of the last run that has a value. */
    double min;
    double mean;
    double stddev;
};

struct pivot {
    const struct subset *subset; /* borrowed */
    struct map columns;          /* struct pivot_column, by metric and then group */
    struct map cells;
};

struct pivot_choice {
    const bool *wants_node;        /* by number, or NULL for all */
    const bool *wants_metric;      /* by number */
    const struct measure *measure; /* for subset_scan_measure(), or NULL */
};

/* Free the pivot whatever this returns. */
MUST_CHECK bool pivot_load(struct pivot *pivot, const struct subset *subset,
                           struct pivot_choice choice, struct error *error);
void pivot_free(struct pivot *pivot);

/* NULL where there are no values. */
const struct pivot_column *pivot_column(const struct pivot *pivot, int32_t metric, int32_t group);
const struct pivot_cell *pivot_cell(const struct pivot *pivot, int32_t node,
                                    const struct pivot_column *column);

/* The runs' values by the metric's rule. Without any it is 0, or NaN for a derived ratio. Groups
 * differ in size, so under --group-by a sum is that of the group's mean run.
 */
double pivot_value(const struct pivot *pivot, int32_t node, const struct pivot_column *column);

/* What the column's sums over runs are divided by for that. */
double pivot_divisor(const struct pivot *pivot, const struct pivot_column *column);

#endif
