/* The last step: derived figures are held against what is possible, and one that cannot be true
 * becomes NaN. Times and counts are never changed.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_PLAUSIBILITY_H
#define SHARDPROF_TRACE_ANALYSES_PLAUSIBILITY_H

#include "trace/analyses/efficiency.h"

/* A warning that names the figures and the cause. */
struct doubt {
    const char *kind;
    const char *message;
};

/* Makes a share of the time NaN if it lies outside 0 to 1 by more than rounding, and says so. */
bool drop_impossible_share(double *share);

/* Whether that holds of a row of /efficiency, some of which are quotients and may pass 1. */
bool factor_is_impossible(const struct efficiency_row *row);

/* Checks the rows of /efficiency, and the rates that views derive from the same threads. Appends to
 * a VECTOR_OF(struct doubt), and keeps the messages in `texts`.
 */
void plausibility_check(const struct efficiency_inputs *inputs, struct table *efficiency,
                        struct vector *doubts, struct arena *texts);

#endif
