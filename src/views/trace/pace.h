/* How long a loop's iterations take: which are slow, and whether that drifts. There may be more of
 * them than fit in memory.
 */
#ifndef SHARDPROF_VIEWS_TRACE_PACE_H
#define SHARDPROF_VIEWS_TRACE_PACE_H

#include "views/trace/main_loop.h"

enum {
    NAMED_SLOW_ITERATIONS = 3
};

struct pace {
    const struct run_phase_row *loop;
    double median_ns;

    /* The medians of the first and the last third. */
    bool drifts;
    double early_ns;
    double late_ns;

    int64_t slow_count;
    double slow_excess_ns; /* over the median */
    int64_t slow_period;   /* in iterations, if they come evenly; otherwise 0 */
    int64_t latest_slow;
    struct iteration_row slowest[NAMED_SLOW_ITERATIONS]; /* the slowest first */
};

MUST_CHECK bool pace_measure(struct pace *pace, const struct result *result,
                             const struct run_phase_row *loop, struct error *error);

/* Appends what stands out to a VECTOR_OF(const char *), and keeps the sentences in `texts`. */
void pace_describe(const struct pace *pace, struct vector *sentences, struct arena *texts);

static inline double iteration_length_ns(const struct iteration_row *iteration)
{
    return (double)iteration->end_ns - (double)iteration->start_ns;
}

#endif
