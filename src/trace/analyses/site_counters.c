#include "trace/analyses/site_counters.h"

static size_t find_site(void *context, uint64_t time)
{
    struct site_counters *counters = context;

    while (counters->next_call < counters->call_count &&
           counters->calls[counters->next_call].start < time) {
        counters->next_call++;
    }
    return counters->call_spans[counters->next_call];
}

void site_counters_begin(struct site_counters *counters, const struct analysis_setup *setup)
{
    *counters = (struct site_counters){
        .spans = span_counters_make(setup->trace, setup->windows, find_site, counters),
    };
}

void site_counters_visit(struct site_counters *counters, const struct slice *slice,
                         struct vector *call_spans)
{
    if (slice->latest_call != NULL) {
        *(size_t *)vector_extend(call_spans, 1) = SPAN_BEFORE_LATEST;
    }
    counters->call_count = call_spans->count;
    *(size_t *)vector_extend(call_spans, 1) = SPAN_AFTER_LATEST;
    counters->calls = slice->calls;
    counters->call_spans = call_spans->items;
    counters->next_call = 0;

    /* The first call here is the latest of the slice before, if that had any. */
    if (counters->has_latest_call) {
        span_counters_move(&counters->spans, SPAN_BEFORE_LATEST, counters->call_spans[0]);
    }
    span_counters_move(&counters->spans, SPAN_AFTER_LATEST,
                       counters->call_spans[counters->has_latest_call]);

    span_counters_visit(&counters->spans, slice);
    counters->has_latest_call = slice->latest_call != NULL;
    if (counters->has_latest_call) {
        span_counters_pass(&counters->spans, slice->latest_call->start);
    }
}
