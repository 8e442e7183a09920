/* The verdict on each change: by the thresholds and, where there are runs enough, by the noise. */
#ifndef SHARDPROF_VIEWS_COMPARE_VERDICTS_H
#define SHARDPROF_VIEWS_COMPARE_VERDICTS_H

#include "base/patterns.h"
#include "views/compare/changes.h"

struct thresholds {
    double percent;
    double microseconds;
    double least_share;       /* what is smaller on both sides is unchanged */
    double least_time_share;  /* the same, for times */
    bool has_rounded_percent; /* two decimals, and 100 for a rise from 0 */
};

/* Judges the entries whose item's name or metric is selected, and the premises, and appends them
 * to a VECTOR_OF(const struct change *). `confidence` is a percentage.
 */
void changes_judge(struct changes *changes, const struct thresholds *thresholds, double confidence,
                   const struct patterns *selected, struct vector *judged);

#endif
