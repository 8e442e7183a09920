/* How each metric of a result relates to the others, found once so that no view searches. */
#ifndef SHARDPROF_VIEWS_PROFILE_METRIC_INDEX_H
#define SHARDPROF_VIEWS_PROFILE_METRIC_INDEX_H

#include "tables/profile_tables.h"

enum {
    ABSENT_METRIC = -1
};

struct metric_entry {
    /* The forms of its quantity and unit, or ABSENT_METRIC. "time (self)" goes before "time". */
    int32_t inclusive;
    int32_t exclusive;

    bool has_no_total;   /* though threads add up, nodes do not */
    const char *why_not; /* a clause for the user, or NULL */
};

/* An array by metric, which the caller frees. */
struct metric_entry *metric_index_make(const struct table *metrics, const struct table *runs,
                                       const struct table *nodes) NEVER_NULL;

bool runs_have_format(const struct table *runs, const char *format);

/* Whether it is a "time (self)", which adds up to the total where a plain "time" may not. */
bool metric_is_additive(const struct metric_row *metric);

#endif
