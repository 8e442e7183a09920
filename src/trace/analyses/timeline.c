/* A rank's `timeline`: useful, MPI and other time in equal bins across the windows.
 *
 * The sums are kept in the bins of `fine_timeline`, which split those evenly.
 */
#include "base/memory.h"
#include "tables/timeline_tables.h"
#include "trace/analyses/analysis.h"
#include "trace/analyses/main_calls.h"
#include "trace/analyses/mpi_statistics.h"

/* These bound what zooming adds to a result, whatever the size of the trace. */
enum {
    USUAL_FINE_BINS = 1000,
    FINE_BINS_AN_ITERATION = 25,
    MOST_FINE_BINS = 64000, /* of all ranks together */
    SHORTEST_FINE_BIN_NS = 10000,
    MOST_RANKS_WITH_MAIN_CALLS = 200,
};

enum activity {
    USEFUL,
    IN_MPI,
    ACTIVITY_COUNT,
};

struct timeline {
    const struct windows *windows;
    struct analysis_output output;

    size_t split; /* fine bins in one of --bins */
    size_t bins;
    uint64_t *edges; /* of the bins, in analysed time; one more than there are bins */
    uint64_t *sums;  /* for each activity, for each bin */
    size_t first_bins[ACTIVITY_COUNT]; /* that do not end before the latest span */

    bool may_have_statistics;
    struct mpi_statistics statistics;
    size_t statistics_bin; /* the same for them */

    struct main_calls *main_calls;
    size_t main_calls_stride; /* between the ranks that get them */
};

static uint64_t bin_start(const struct timeline *timeline, size_t bin)
{
    struct interval hull = timeline->windows->hull;

    return hull.start + share_start(hull.end - hull.start, bin, timeline->bins);
}

static size_t choose_split(const struct analysis_setup *setup)
{
    const struct phase *loop = phases_main_loop(setup->phases);
    uint64_t length = setup->windows->hull.end - setup->windows->hull.start;
    uint64_t most = smaller(MOST_FINE_BINS / larger(setup->trace->header.ranks.count, 1),
                            length / SHORTEST_FINE_BIN_NS);
    uint64_t wanted = USUAL_FINE_BINS;

    if (loop != NULL) {
        uint64_t iteration = (loop->span.end - loop->span.start) / loop->iterations;
        wanted = larger(wanted, length / larger(iteration / FINE_BINS_AN_ITERATION, 1));
    }
    return larger(smaller(wanted, most) / setup->bins, 1);
}

static void *create(const struct analysis_setup *setup)
{
    struct timeline *timeline = allocate(1, sizeof *timeline);

    timeline->windows = setup->windows;
    timeline->output = setup->output;
    timeline->split = choose_split(setup);
    timeline->bins = setup->bins * timeline->split;
    timeline->may_have_statistics = setup->trace->tracing_modes != 1U << MODE_DETAILED;
    timeline->edges = allocate(timeline->bins + 1, sizeof *timeline->edges);
    timeline->sums = allocate(ACTIVITY_COUNT * timeline->bins, sizeof *timeline->sums);
    for (size_t bin = 0; bin <= timeline->bins; bin++) {
        timeline->edges[bin] = windows_time_before(timeline->windows, bin_start(timeline, bin));
    }
    timeline->main_calls = main_calls_create(setup, timeline->edges);
    timeline->main_calls_stride =
        (larger(setup->trace->header.ranks.count, 1) - 1) / MOST_RANKS_WITH_MAIN_CALLS + 1;
    return timeline;
}

static void destroy(void *state)
{
    struct timeline *timeline = state;

    main_calls_destroy(timeline->main_calls);
    free(timeline->edges);
    free(timeline->sums);
    free(timeline);
}

static inline void add_span(struct timeline *timeline, const struct windows *windows,
                            enum activity activity, struct interval span)
{
    const uint64_t *edges = timeline->edges;
    uint64_t *sums = timeline->sums + activity * timeline->bins;
    uint64_t start = windows_time_before(windows, span.start);
    uint64_t end = windows_time_before(windows, span.end);
    size_t bin = timeline->first_bins[activity];

    if (UNLIKELY(end > edges[bin + 1])) {
        while (edges[bin + 1] < start) {
            bin++;
        }
        timeline->first_bins[activity] = bin;
        for (; edges[bin + 1] < end; bin++) {
            sums[bin] += edges[bin + 1] - start;
            start = edges[bin + 1];
        }
    }
    sums[bin] += end - start;
}

/* Spreads burst mode's time in MPI evenly over its interval. */
static void add_reported(struct timeline *timeline, uint64_t time, struct interval span)
{
    const uint64_t *edges = timeline->edges;
    uint64_t *sums = timeline->sums + IN_MPI * timeline->bins;
    uint64_t start = windows_time_before(timeline->windows, span.start);
    uint64_t end = windows_time_before(timeline->windows, span.end);
    uint64_t given = 0;
    size_t bin = timeline->statistics_bin;

    for (; edges[bin + 1] < end; bin++) {
        if (edges[bin + 1] > start) {
            uint64_t so_far = rounded_share(time, edges[bin + 1] - start, span.end - span.start);
            sums[bin] += so_far - given;
            given = so_far;
        }
    }
    sums[bin] += windows_share(timeline->windows, time, span) - given;
    timeline->statistics_bin = bin;
}

static void add_statistics(struct timeline *timeline, struct record_span lane)
{
    const struct event *events = lane.records;

    for (size_t i = 0; i < lane.count; i++) {
        if (events[i].kind == KIND_MPI_TIME &&
            mpi_statistics_take(&timeline->statistics, &events[i])) {
            add_reported(timeline, events[i].value, timeline->statistics.interval);
        }
    }
}

static void visit(void *state, const struct slice *slice)
{
    struct timeline *timeline = state;
    const struct windows windows = *timeline->windows;

    for (size_t i = 0; i < slice->burst_count; i++) {
        add_span(timeline, &windows, USEFUL, slice->bursts[i]);
    }
    for (size_t i = 0; i < slice->call_count; i++) {
        add_span(timeline, &windows, IN_MPI,
                 (struct interval){slice->calls[i].start, slice->calls[i].end});
    }
    if (timeline->may_have_statistics && slice->call_events->has_mpi_time) {
        add_statistics(timeline, slice->lanes[LANE_EVENTS]);
    }
    if (slice->place.thread == 0 && slice->place.rank % timeline->main_calls_stride == 0) {
        main_calls_visit(timeline->main_calls, slice);
    }
}

static void begin_thread(void *state, const struct place *place)
{
    struct timeline *timeline = state;

    (void)place;
    memset(timeline->first_bins, 0, sizeof timeline->first_bins);
    timeline->statistics = (struct mpi_statistics){0};
    timeline->statistics_bin = 0;
}

static bool pack_rank(void *state, struct vector *bytes)
{
    const struct timeline *timeline = state;

    vector_append(bytes, timeline->sums, ACTIVITY_COUNT * timeline->bins * sizeof *timeline->sums);
    return false;
}

static void merge_rank(void *state, struct unpacker *bytes)
{
    struct timeline *timeline = state;

    for (size_t i = 0; i < ACTIVITY_COUNT * timeline->bins; i++) {
        timeline->sums[i] += unpack_number(bytes);
    }
}

/* Each row sums `width` fine bins. */
static void post_bins(const struct timeline *timeline, const struct table_spec *spec, size_t width,
                      const struct place *place)
{
    struct table table = table_make(spec);

    for (size_t bin = 0; bin < timeline->bins; bin += width) {
        uint64_t all = (timeline->edges[bin + width] - timeline->edges[bin]) * place->thread_count;
        uint64_t useful = 0;
        uint64_t in_mpi = 0;

        for (size_t part = bin; part < bin + width; part++) {
            useful += timeline->sums[USEFUL * timeline->bins + part];
            in_mpi += timeline->sums[IN_MPI * timeline->bins + part];
        }

        struct timeline_row row = {
            .bin = (int64_t)table.rows.count,
            .start_ns = (int64_t)bin_start(timeline, bin),
            .end_ns = (int64_t)bin_start(timeline, bin + width),
            .useful_ns = table_sum(useful),
            .mpi_ns = table_sum(in_mpi),
            .other_ns = table_sum(all - smaller(all, useful + in_mpi)),
        };
        vector_append(&table.rows, &row, 1);
    }
    output_post(timeline->output, &table, place);
    table_free(&table);
}

static void finish_rank(void *state, const struct place *place)
{
    struct timeline *timeline = state;

    post_bins(timeline, &timeline_table, timeline->split, place);
    if (timeline->split > 1) {
        post_bins(timeline, &fine_timeline_table, 1, place);
    }
    memset(timeline->sums, 0, ACTIVITY_COUNT * timeline->bins * sizeof *timeline->sums);
}

const struct analysis timeline_analysis = {
    .create = create,
    .destroy = destroy,
    .begin_thread = begin_thread,
    .visit = visit,
    .rank = {pack_rank, merge_rank},
    .finish_rank = finish_rank,
};
