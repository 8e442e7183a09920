/* /phases and /iterations: the useful time of the application's threads in each, whatever the
 * windows are.
 */
#include "base/memory.h"
#include "tables/phase_tables.h"
#include "trace/analyses/analysis.h"

struct phase_times {
    struct phases *phases;
    const struct windows *windows;
    struct analysis_output output;
    bool has_only_operators;
    uint64_t thread_count; /* that are visited, on all workers once merged */

    /* A tile for each phase. A loop's largest useful time does not follow from its iterations'. */
    struct tiling by_phase;
};

static struct phase *phase_at(const struct phase_times *times, size_t index)
{
    return vector_at(&times->phases->list, index);
}

static void *create(const struct analysis_setup *setup)
{
    struct phase_times *times = allocate(1, sizeof *times);
    size_t count = setup->phases->list.count;

    times->phases = setup->phases;
    times->windows = setup->windows;
    times->output = setup->output;
    times->has_only_operators = setup->trace->header.has_only_operators;
    times->by_phase = tiling_make(times->phases->storage);
    for (size_t i = 0; i < count; i++) {
        tiling_add(&times->by_phase, phase_at(times, i)->span.end);
    }
    return times;
}

static void destroy(void *state)
{
    struct phase_times *times = state;

    tiling_free(&times->by_phase);
    free(times);
}

static void begin_thread(void *state, const struct place *place)
{
    struct phase_times *times = state;

    times->thread_count += place->is_in_application && place->kind == THREAD_CPU;
    tiling_begin_thread(&times->by_phase);
    tiling_begin_thread(&times->phases->tiles);
}

static void visit(void *state, const struct slice *slice)
{
    struct phase_times *times = state;

    if (slice->place.is_in_application) {
        tiling_add_bursts(&times->by_phase, slice->bursts, slice->burst_count);
        tiling_add_bursts(&times->phases->tiles, slice->bursts, slice->burst_count);
    }
    if (slice->is_last) {
        tiling_end_thread(&times->by_phase);
        tiling_end_thread(&times->phases->tiles);
    }
}

static void leave_trace(void *state)
{
    struct phase_times *times = state;

    tiling_settle(&times->by_phase);
    tiling_settle(&times->phases->tiles);
}

/* The phases are few, and go with the last piece of the iterations. */
static bool pack_trace(void *state, struct vector *bytes)
{
    struct phase_times *times = state;

    if (tiling_pack(&times->phases->tiles, bytes)) {
        return true;
    }
    tiling_pack(&times->by_phase, bytes);
    pack_number(bytes, times->thread_count);
    for (size_t i = 0; i < times->phases->list.count; i++) {
        vector_append(bytes, phase_at(times, i)->counts, sizeof phase_at(times, i)->counts);
    }
    return false;
}

static void merge_trace(void *state, struct unpacker *bytes)
{
    struct phase_times *times = state;

    tiling_merge(&times->phases->tiles, bytes);
    if (!unpacker_has_more(bytes)) {
        return;
    }
    tiling_merge(&times->by_phase, bytes);
    times->thread_count += unpack_number(bytes);
    for (size_t i = 0; i < times->phases->list.count; i++) {
        uint64_t *counts = phase_at(times, i)->counts;
        for (size_t counter = 0; counter < PHASE_COUNTERS; counter++) {
            counts[counter] = saturating_add(counts[counter], unpack_number(bytes));
        }
    }
}

static double mean_useful(const struct phase_times *times, const struct tile *tile)
{
    return tile->useful_sum < UINT64_MAX
               ? fraction_of((double)tile->useful_sum, (double)times->thread_count)
               : NAN;
}

static const char *kind_of(const struct phase_times *times, size_t index)
{
    size_t last = times->phases->list.count - 1;

    if (phase_at(times, index)->iterations > 0) {
        return PHASE_LOOP;
    }
    if (last > 0 && index == 0) {
        return PHASE_STARTUP;
    }
    return last > 0 && index == last ? PHASE_WINDDOWN : PHASE_BETWEEN;
}

/* Counters are read only within the windows. */
static int64_t count_of(const struct phase_times *times, const struct phase *phase,
                        enum phase_counter counter)
{
    struct interval span = phase->span;
    bool is_analysed =
        windows_measure(times->windows, span.start, span.end) == span.end - span.start;

    return table_sum(is_analysed ? phase->counts[counter] : UINT64_MAX);
}

static bool has_useful_time(struct phase_times *times)
{
    for (size_t i = 0; i < times->phases->list.count; i++) {
        if (tiling_at(&times->by_phase, i)->useful_max > 0) {
            return true;
        }
    }
    return false;
}

/* A trace without Running states has no efficiency, rather than one of 0. */
static void post_phases(struct phase_times *times)
{
    struct table table = table_make(&run_phases_table);
    bool is_known = has_useful_time(times) && !times->has_only_operators;

    for (size_t i = 0; i < times->phases->list.count; i++) {
        const struct phase *phase = phase_at(times, i);
        const struct tile *tile = tiling_at(&times->by_phase, i);
        double length = (double)(phase->span.end - phase->span.start);
        struct run_phase_row row = {
            .phase = (int32_t)i,
            .kind = kind_of(times, i),
            .start_ns = (int64_t)phase->span.start,
            .end_ns = (int64_t)phase->span.end,
            .iterations = (int64_t)phase->iterations,
            .marker = phase->marker,
            .parallel_efficiency = is_known ? fraction_of(mean_useful(times, tile), length) : NAN,
            .load_balance =
                is_known ? fraction_of(mean_useful(times, tile), (double)tile->useful_max) : NAN,
            .useful_ns = table_sum(tile->useful_sum),
            .useful_instructions = count_of(times, phase, PHASE_INSTRUCTIONS),
            .useful_cycles = count_of(times, phase, PHASE_CYCLES),
        };
        vector_append(&table.rows, &row, 1);
    }
    output_post(times->output, &table, NULL);
    table_free(&table);
}

static void post_iterations(struct phase_times *times)
{
    struct table table = table_make(&iterations_table);

    for (size_t i = 0; i < times->phases->list.count; i++) {
        const struct phase *loop = phase_at(times, i);
        uint64_t start = loop->span.start;

        for (uint64_t iteration = 0; iteration < loop->iterations; iteration++) {
            const struct tile *tile =
                tiling_at(&times->phases->tiles, loop->first_tile + iteration);
            struct iteration_row row = {
                .phase = (int32_t)i,
                .iteration = (int64_t)iteration,
                .start_ns = (int64_t)start,
                .end_ns = (int64_t)tile->end,
                .useful_mean_ns = mean_useful(times, tile),
                .useful_max_ns = (int64_t)tile->useful_max,
            };
            vector_append(&table.rows, &row, 1);
            output_post_if_full(times->output, &table, NULL);
            start = tile->end;
        }
    }
    output_post(times->output, &table, NULL);
    table_free(&table);
}

static void finish_trace(void *state)
{
    post_phases(state);
    post_iterations(state);
}

const struct analysis phase_times_analysis = {
    .create = create,
    .destroy = destroy,
    .begin_thread = begin_thread,
    .visit = visit,
    .leave_trace = leave_trace,
    .trace = {pack_trace, merge_trace},
    .finish_trace = finish_trace,
};
