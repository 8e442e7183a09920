/* Every hardware counter of a rank's first thread, by the call site that ends each burst.
 *
 * A call's site is known only once the next call has opened, perhaps slices later. Until then, the
 * bursts before the latest call and those after it each have a span of their own.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_SITE_COUNTERS_H
#define SHARDPROF_TRACE_ANALYSES_SITE_COUNTERS_H

#include "trace/analyses/span_counters.h"

enum {
    SPAN_UNANALYSED, /* for a call that has no site, as it lies outside the windows */
    SPAN_BEFORE_LATEST,
    SPAN_AFTER_LATEST,
    FIRST_SITE_SPAN,
};

struct site_counters {
    struct span_counters spans;
    bool has_latest_call;

    /* While a slice is visited. */
    const struct mpi_call *calls;
    const size_t *call_spans;
    size_t call_count;
    size_t next_call;
};

/* The struct must not move afterwards. Free its `spans`. */
void site_counters_begin(struct site_counters *counters, const struct analysis_setup *setup);

/* `call_spans` is a VECTOR_OF(size_t) with the span of each call that the slice gives, and room has
 * been made for them. It is changed. What follows the thread's last call stays in
 * SPAN_AFTER_LATEST.
 */
void site_counters_visit(struct site_counters *counters, const struct slice *slice,
                         struct vector *call_spans);

#endif
