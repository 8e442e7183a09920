/* What the analyses of one worker share: the trace, the place being visited, and the results. */
#ifndef SHARDPROF_TRACE_ANALYSES_SURVEY_H
#define SHARDPROF_TRACE_ANALYSES_SURVEY_H

#include <math.h>

#include "base/outbox.h"
#include "base/warnings.h"
#include "tables/trace_tables.h"
#include "trace/analyses/region_list.h"
#include "trace/analyses/steps.h"
#include "trace/records/header.h"
#include "trace/records/labels.h"

/* What a thread did in the regions of one function. */
struct function_work {
    uint64_t useful;
    uint64_t counts[2]; /* instructions and cycles */
};

struct survey {
    /* Given by the driver, and borrowed. */
    const struct trace_header *header;
    struct labels *labels;
    const struct vector *counter_sets; /* pooled */
    const struct windows *windows;
    uint32_t application; /* that whole-run tables are for */
    size_t bins;
    uint64_t eager_limit;
    size_t buffer_budget; /* for each cursor */
    struct outbox *outbox;
    struct warnings *warnings;
    struct step_streams *steps; /* NULL without the replay */
    struct region_list *regions;

    /* The rank and the thread being visited. */
    uint32_t rank;
    uint32_t thread;
    uint32_t thread_count; /* of the rank */
    bool is_in_application;
    bool has_readings;
    struct thread_row row;   /* each analysis fills in its own columns */
    struct vector functions; /* of struct function_work, in the order of regions->functions */
};

/* How a time is spread over the ranks that have any of it. */
struct rank_spread {
    uint64_t max;
    uint32_t max_rank;
    uint32_t count;
};

/* Adds ranks that come after all earlier ones, so that a tie goes to the lowest. */
void rank_spread_add(struct rank_spread *spread, struct rank_spread later);

/* The mean over all ranks of the analysed application, over the largest. */
double rank_spread_balance(const struct rank_spread *spread, uint64_t sum,
                           const struct survey *survey);

/* NaN if the whole is 0: always the same NaN, which dividing 0 by 0 does not promise. */
static inline double fraction_of(double part, double whole)
{
    return whole != 0 ? part / whole : NAN;
}

/* A sum as tables hold it. */
static inline int64_t table_sum(uint64_t sum)
{
    return sum <= INT64_MAX ? (int64_t)sum : SUM_OVERFLOWED;
}

/* For sorting by several keys: the first of their THREE_WAY orders that is not 0. */
int first_difference(const int *orders, size_t count);

/* Orders entries that begin with a uint64_t by it. */
int compare_leading_words(const void *left, const void *right);

/* Hands the table's rows to the outbox, under the current rank if the table is per rank. */
void survey_post(struct survey *survey, struct table *table);

/* The same, but only once it holds enough rows for a chunk. */
void survey_post_if_full(struct survey *survey, struct table *table);

/* Counts a warning at the current thread, and at `time` unless that is UINT64_MAX. */
void survey_warn(struct survey *survey, const char *kind, const char *message, uint64_t count,
                 uint64_t time);

#endif
