/* Shares a counter's readings among one thread's bursts, as Paraver does.
 *
 * The readings cut the bursts into pieces, and each piece takes the next reading, scaled by the
 * part of the piece that is analysed. So a burst that lies wholly in the windows is only counted,
 * and those that cross an edge, at most two for each window, are kept.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_BURST_PIECES_H
#define SHARDPROF_TRACE_ANALYSES_BURST_PIECES_H

#include "trace/analyses/plain_stretches.h"
#include "trace/analyses/span_counts.h"
#include "trace/records/windows.h"

struct edge_burst {
    struct interval time;
    int64_t span;
};

struct burst_pieces {
    const struct windows *windows; /* borrowed */
    struct interval burst;         /* the latest */
    bool is_in_burst;

    /* The bursts that have ended. */
    uint64_t analysed_time;
    uint64_t whole_count;
    struct vector edge_bursts;
};

/* How far one counter has been read. It begins zeroed. */
struct piece_mark {
    uint64_t next_time; /* one past its last reading */
    uint64_t whole_count;
    size_t edge_count;
};

/* A reading of one counter. */
struct counted {
    uint64_t time;
    uint64_t value;
    int64_t span; /* of the piece that it ends, if it lies inside a burst */
};

enum burst_place {
    BURST_OUTSIDE,
    BURST_ON_EDGE,
    BURST_WHOLE, /* the caller passes it to span_counts_await() */
};

struct burst_pieces burst_pieces_make(const struct windows *windows);
void burst_pieces_free(struct burst_pieces *pieces);

/* The analysed useful time before `time`, which no ended burst may pass. */
uint64_t burst_pieces_time_before(const struct burst_pieces *pieces, uint64_t time);

/* Returns the useful count that a reading brings, and moves the counter's mark to it. The count is
 * also divided among `by_span`, unless that is NULL. The reading must be later than the mark.
 */
uint64_t burst_pieces_take_reading(const struct burst_pieces *pieces, struct piece_mark *mark,
                                   struct counted reading, struct span_counts *by_span);

/* Takes the stretch's bursts, and moves `mark` from its anchor to its end. Returns false, and does
 * nothing, unless it lies wholly in a window.
 */
bool burst_pieces_take_stretch(struct burst_pieces *pieces, struct piece_mark *mark,
                               const struct plain_stretch *stretch);

static inline struct piece_mark burst_pieces_mark(const struct burst_pieces *pieces, uint64_t time)
{
    return (struct piece_mark){time + 1, pieces->whole_count, pieces->edge_bursts.count};
}

/* Ends the open burst, whose last piece belongs to `span`. */
static inline enum burst_place burst_pieces_end_burst(struct burst_pieces *pieces, int64_t span)
{
    struct interval burst = pieces->burst;
    uint64_t analysed = windows_measure(pieces->windows, burst.start, burst.end);

    pieces->is_in_burst = false;
    pieces->analysed_time += analysed;
    if (analysed == burst.end - burst.start) {
        pieces->whole_count++;
        return BURST_WHOLE;
    }
    if (analysed == 0) {
        return BURST_OUTSIDE;
    }
    vector_append(&pieces->edge_bursts, &(struct edge_burst){burst, span}, 1);
    return BURST_ON_EDGE;
}

#endif
