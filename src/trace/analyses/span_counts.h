/* The useful count of one hardware counter, divided among spans of some kind, such as the regions
 * of each OpenMP function. Spans are numbered from 0, and many stretches of time may share a
 * number.
 *
 * A piece of useful time learns its count only at the next reading, so it waits here until then.
 * Memory grows with the span numbers and not with the pieces.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_SPAN_COUNTS_H
#define SHARDPROF_TRACE_ANALYSES_SPAN_COUNTS_H

#include "base/integers.h"
#include "base/map.h"

enum {
    NO_SPAN = -1
};

struct waiting_pieces {
    uint64_t span;
    uint64_t count;
};

struct span_counts {
    struct vector sums;           /* of uint64_t, for each span; they stop at UINT64_MAX */
    struct waiting_pieces latest; /* most often one span waits, which then needs no map */
    struct map earlier;
};

struct span_counts span_counts_make(void);
void span_counts_free(struct span_counts *counts);

/* Starts again, with sums of 0 for that many spans. */
void span_counts_reset(struct span_counts *counts, size_t span_count);

/* The slow paths of what follows. */
void span_counts_set_aside(struct span_counts *counts);
void span_counts_credit_earlier(struct span_counts *counts, uint64_t value);

/* This and the next accept NO_SPAN, and do nothing for it. */
static inline void span_counts_add(struct span_counts *counts, int64_t span, uint64_t value)
{
    uint64_t *sums = counts->sums.items;

    if (span != NO_SPAN) {
        sums[span] = saturating_add(sums[span], value);
    }
}

/* Notes a piece that will take the whole of the next reading. */
static inline void span_counts_await(struct span_counts *counts, int64_t span)
{
    if (span == NO_SPAN) {
        return;
    }
    if (UNLIKELY(counts->latest.span != (uint64_t)span && counts->latest.count > 0)) {
        span_counts_set_aside(counts);
    }
    counts->latest.span = (uint64_t)span;
    counts->latest.count++;
}

/* Gives a reading to every piece that waits. */
static inline void span_counts_credit(struct span_counts *counts, uint64_t value)
{
    if (counts->latest.count > 0) {
        span_counts_add(counts, (int64_t)counts->latest.span,
                        saturating_multiply(value, counts->latest.count));
        counts->latest.count = 0;
    }
    if (UNLIKELY(counts->earlier.entries.count > 0)) {
        span_counts_credit_earlier(counts, value);
    }
}

#endif
