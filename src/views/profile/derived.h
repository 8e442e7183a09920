/* Rows of /statistics for the metrics of --derive, made from a run's stored rows.
 *
 * A formula is evaluated after its metrics are combined over threads and ranks, so nothing is known
 * of a single thread, and those columns are NaN. A run that lacks one of the metrics gets no rows.
 */
#ifndef SHARDPROF_VIEWS_PROFILE_DERIVED_H
#define SHARDPROF_VIEWS_PROFILE_DERIVED_H

#include "base/map.h"
#include "views/profile/subset.h"

struct derived_scan {
    const struct profile *profile;
    statistics_visitor *visit;
    void *context;
    bool *is_read; /* by metric */

    int32_t run;
    bool *is_measured; /* by metric, in that run */
    struct map nodes;  /* int32_t: those that have any value there */
    struct map operands;
};

struct derived_scan derived_scan_make(const struct profile *profile, statistics_visitor *visit,
                                      void *context);

/* A statistics_visitor. It passes each row on, and the derived ones after a run's last. */
void derived_scan_take(void *context, const struct statistics_row *row);

/* Ends the last run, and frees the scan. */
void derived_scan_finish(struct derived_scan *scan);

#endif
