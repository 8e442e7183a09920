#include "trace/analyses/burst_pieces.h"

struct burst_pieces burst_pieces_make(const struct windows *windows)
{
    return (struct burst_pieces){.windows = windows, .edge_bursts = VECTOR_OF(struct edge_burst)};
}

void burst_pieces_free(struct burst_pieces *pieces)
{
    vector_free(&pieces->edge_bursts);
}

uint64_t burst_pieces_time_before(const struct burst_pieces *pieces, uint64_t time)
{
    uint64_t end = smaller(pieces->burst.end, time);

    return pieces->analysed_time +
           (pieces->is_in_burst ? windows_measure(pieces->windows, pieces->burst.start, end) : 0);
}

/* The count of what is left of a burst after the counter's previous reading. */
static uint64_t credit_rest(const struct burst_pieces *pieces, const struct piece_mark *mark,
                            struct edge_burst burst, uint64_t value, struct span_counts *by_span)
{
    uint64_t previous = mark->next_time > 0 ? mark->next_time - 1 : 0;
    struct interval piece = {larger(burst.time.start, previous), burst.time.end};
    uint64_t count = windows_share(pieces->windows, value, piece);

    if (by_span != NULL) {
        span_counts_add(by_span, burst.span, count);
    }
    return count;
}

uint64_t burst_pieces_take_reading(const struct burst_pieces *pieces, struct piece_mark *mark,
                                   struct counted reading, struct span_counts *by_span)
{
    const struct edge_burst *edge_bursts = pieces->edge_bursts.items;
    uint64_t count = saturating_multiply(reading.value, pieces->whole_count - mark->whole_count);

    if (by_span != NULL) {
        span_counts_credit(by_span, reading.value);
    }
    for (size_t i = mark->edge_count; i < pieces->edge_bursts.count; i++) {
        count = saturating_add(count,
                               credit_rest(pieces, mark, edge_bursts[i], reading.value, by_span));
    }
    if (pieces->is_in_burst) {
        struct edge_burst open = {{pieces->burst.start, reading.time}, reading.span};
        count = saturating_add(count, credit_rest(pieces, mark, open, reading.value, by_span));
    }
    *mark = burst_pieces_mark(pieces, reading.time);
    return count;
}

bool burst_pieces_take_stretch(struct burst_pieces *pieces, struct piece_mark *mark,
                               const struct plain_stretch *stretch)
{
    struct interval time = stretch->time;
    uint64_t useful = 0;

    if (windows_measure(pieces->windows, time.start, time.end) < time.end - time.start) {
        return false;
    }
    for (size_t i = 0; i < stretch->burst_count; i++) {
        useful += stretch->bursts[i].end - stretch->bursts[i].start;
    }
    pieces->burst =
        stretch->burst_count > 0 ? stretch->bursts[stretch->burst_count - 1] : pieces->burst;
    pieces->analysed_time += useful;
    pieces->whole_count += stretch->burst_count;
    *mark = burst_pieces_mark(pieces, time.end);
    return true;
}
