#include "trace/analyses/extent.h"

#include "base/memory.h"
#include "trace/analyses/analysis.h"

enum {
    LEAST_GAP_NS = 1000,
    LEAST_GAP_DIVISOR = 100,
};

struct extent_finder {
    uint64_t header_end;
    uint64_t thread_end; /* of the current thread's records */
    bool has_records;
    struct extent own;
    struct extent *result;
};

bool falls_short(uint64_t time, uint64_t end)
{
    return time < end && end - time > larger(end / LEAST_GAP_DIVISOR, LEAST_GAP_NS);
}

/* A state is written where it begins, so a long wait from before the cut can reach the header's
 * end. One thread that does so proves nothing, unless it computes.
 */
bool extent_lost_tail(const struct extent *extent, uint64_t header_end)
{
    bool most_stop = 2 * extent->short_threads >= extent->threads;
    bool all_ranks_stop = extent->ranks > 0 && extent->short_ranks == extent->ranks;

    return extent->threads > 0 && (most_stop || all_ranks_stop) &&
           falls_short(larger(extent->latest_start, extent->latest_work), header_end);
}

static void *create(const struct analysis_setup *setup)
{
    struct extent_finder *finder = allocate(1, sizeof *finder);

    finder->header_end = setup->trace->header.end_ns;
    finder->result = setup->extent;
    return finder;
}

static void note_start(struct extent_finder *finder, uint64_t time)
{
    finder->own.latest_start = larger(finder->own.latest_start, time);
    finder->thread_end = larger(finder->thread_end, time);
    finder->has_records = true;
}

/* The states of a sound trace do not overlap, so the last to begin is the last to end. */
static void visit(void *state, const struct slice *slice)
{
    struct extent_finder *finder = state;
    const struct state *states = slice->lanes[LANE_STATES].records;
    size_t count = slice->lanes[LANE_STATES].count;

    if (count > 0) {
        note_start(finder, states[count - 1].begin);
        finder->thread_end = larger(finder->thread_end, states[count - 1].end);
    }
    if (slice->burst_count > 0) {
        uint64_t end = slice->bursts[slice->burst_count - 1].end;
        finder->own.latest_work = larger(finder->own.latest_work, end);
    }
    if (slice->is_last && slice->tracker->has_events) {
        note_start(finder, slice->tracker->latest_event);
    }
}

static void end_thread(void *state, const struct place *place, struct thread_summary *summary)
{
    struct extent_finder *finder = state;
    bool is_short = falls_short(finder->thread_end, finder->header_end);

    (void)summary;
    if (finder->has_records) {
        finder->own.threads++;
        finder->own.short_threads += is_short;
        finder->own.ranks += place->thread == 0;
        finder->own.short_ranks += place->thread == 0 && is_short;
    }
    finder->thread_end = 0;
    finder->has_records = false;
}

static bool pack(void *state, struct vector *bytes)
{
    const struct extent_finder *finder = state;

    vector_append(bytes, &finder->own, sizeof finder->own);
    return false;
}

static void merge(void *state, struct unpacker *bytes)
{
    struct extent *own = &((struct extent_finder *)state)->own;
    struct extent other;

    unpack_bytes(bytes, &other, sizeof other);
    own->latest_start = larger(own->latest_start, other.latest_start);
    own->latest_work = larger(own->latest_work, other.latest_work);
    own->threads += other.threads;
    own->short_threads += other.short_threads;
    own->ranks += other.ranks;
    own->short_ranks += other.short_ranks;
}

static void finish_trace(void *state)
{
    const struct extent_finder *finder = state;

    *finder->result = finder->own;
}

const struct analysis extent_analysis = {
    .create = create,
    .destroy = free,
    .visit = visit,
    .end_thread = end_thread,
    .trace = {pack, merge},
    .finish_trace = finish_trace,
};
