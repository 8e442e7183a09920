#include "trace/analyses/span_counts.h"

struct span_counts span_counts_make(void)
{
    return (struct span_counts){
        .sums = VECTOR_OF(uint64_t),
        .earlier = MAP_OF(struct waiting_pieces, uint64_t),
    };
}

void span_counts_free(struct span_counts *counts)
{
    vector_free(&counts->sums);
    map_free(&counts->earlier);
}

void span_counts_reset(struct span_counts *counts, size_t span_count)
{
    counts->sums.count = 0;
    vector_resize(&counts->sums, span_count);
    counts->latest.count = 0;
    map_free(&counts->earlier);
}

void span_counts_set_aside(struct span_counts *counts)
{
    struct waiting_pieces *earlier = map_enter(&counts->earlier, &counts->latest.span, NULL);

    earlier->count += counts->latest.count;
    counts->latest.count = 0;
}

void span_counts_credit_earlier(struct span_counts *counts, uint64_t value)
{
    for (size_t i = 0; i < counts->earlier.entries.count; i++) {
        const struct waiting_pieces *earlier = vector_at(&counts->earlier.entries, i);
        span_counts_add(counts, (int64_t)earlier->span, saturating_multiply(value, earlier->count));
    }
    map_free(&counts->earlier);
}
