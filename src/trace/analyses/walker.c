#include "trace/analyses/walker.h"

#include <stdlib.h>

#include "trace/analyses/derived_states.h"

static const struct analysis *const analyses[] = {
    &states_analysis,          &counters_analysis,         &regions_analysis,
    &calls_analysis,           &bursts_analysis,           &messages_analysis,
    &timeline_analysis,        &phase_times_analysis,      &records_analysis,
    &call_steps_analysis,      &extent_analysis,           &function_counters_analysis,
    &labelled_events_analysis, &event_efficiency_analysis, &kernels_analysis,
    &copies_analysis,          &gpu_calls_analysis,
};

/* The lanes of one thread, read side by side. */
struct thread_reader {
    struct cursor cursors[VISITED_LANE_COUNT];
    struct record_span waiting[VISITED_LANE_COUNT];
    struct derived_states *derived; /* in place of the cursor of states, or NULL */
    struct call_tracker tracker;
    struct plain_stretches plain_stretches;
};

struct walker walker_make(const struct analysis_setup *setup, struct shard *shard,
                          size_t buffer_budget)
{
    struct walker walker = {
        .setup = setup,
        .shard = shard,
        .buffer_budget = buffer_budget,
        .analyses = VECTOR_OF(struct running_analysis),
        .thread_rows = VECTOR_OF(struct thread_row),
        .function_rows = table_make(&thread_functions_table),
        .bursts = VECTOR_OF(struct interval),
        .call_events = call_events_create(),
    };

    for (size_t i = 0; i < COUNT_OF(analyses); i++) {
        struct running_analysis running = {analyses[i], analyses[i]->create(setup)};
        vector_append(&walker.analyses, &running, 1);
    }
    shard_begin_last_pass(shard);
    return walker;
}

static const struct running_analysis *running_at(const struct walker *walker, size_t index)
{
    return vector_at(&walker->analyses, index);
}

void walker_free(struct walker *walker)
{
    for (size_t i = 0; i < COUNT_OF(analyses); i++) {
        analyses[i]->destroy(running_at(walker, i)->state);
    }
    vector_free(&walker->analyses);
    vector_free(&walker->thread_rows);
    vector_free(&walker->bursts);
    call_events_destroy(walker->call_events);
    table_free(&walker->function_rows);
}

/* The lane whose waiting span ends first gives all of it, and the others what comes before. */
static void cut_slice(struct thread_reader *reader, struct slice *slice)
{
    enum lane shortest = VISITED_LANE_COUNT;
    uint64_t horizon = UINT64_MAX;

    for (enum lane lane = 0; lane < VISITED_LANE_COUNT; lane++) {
        struct record_span *waiting = &reader->waiting[lane];
        if (waiting->count == 0) {
            *waiting = lane == LANE_STATES && reader->derived != NULL
                           ? derived_states_next(reader->derived)
                           : cursor_next(&reader->cursors[lane]);
        }
        if (waiting->count > 0 &&
            record_time(waiting->records, record_size(lane), waiting->count - 1) < horizon) {
            horizon = record_time(waiting->records, record_size(lane), waiting->count - 1);
            shortest = lane;
        }
    }

    *slice = (struct slice){.is_last = shortest == VISITED_LANE_COUNT};
    for (enum lane lane = 0; lane < VISITED_LANE_COUNT; lane++) {
        struct record_span *waiting = &reader->waiting[lane];
        if (waiting->count > 0) {
            size_t count =
                record_span_count_before(*waiting, record_size(lane), horizon + (lane <= shortest));
            slice->lanes[lane] = (struct record_span){waiting->records, count};
            waiting->records = (const char *)waiting->records + count * record_size(lane);
            waiting->count -= count;
        }
    }
}

static void find_bursts(struct walker *walker, struct slice *slice)
{
    const struct state *states = slice->lanes[LANE_STATES].records;
    size_t state_count = slice->place.kind == THREAD_CPU ? slice->lanes[LANE_STATES].count : 0;
    uint64_t duration = walker->setup->windows->duration;
    size_t count = 0;

    vector_reserve(&walker->bursts, state_count);

    struct interval *bursts = walker->bursts.items;
    for (size_t i = 0; i < state_count; i++) {
        struct interval span = {states[i].begin, smaller(states[i].end, duration)};
        bursts[count] = span;
        count += (states[i].state == STATE_RUNNING) & (span.start < span.end);
    }
    slice->bursts = bursts;
    slice->burst_count = count;
}

static void find_calls(const struct walker *walker, struct call_tracker *tracker,
                       struct slice *slice)
{
    call_tracker_take(tracker, slice->lanes[LANE_EVENTS].records, slice->lanes[LANE_EVENTS].count,
                      walker->setup->windows->duration);
    call_events_find(walker->call_events, slice->lanes[LANE_EVENTS], walker->setup->windows);
    slice->call_events = walker->call_events;
    slice->tracker = tracker;
    slice->calls = tracker->calls.items;
    slice->call_count = tracker->calls.count;
    if (!slice->is_last && slice->call_count > 0) {
        slice->latest_call = &slice->calls[--slice->call_count];
    }
}

static void visit_slices(struct walker *walker)
{
    struct thread_reader reader = {.tracker = call_tracker_make(),
                                   .plain_stretches = plain_stretches_make()};
    struct slice slice = {0};

    for (enum lane lane = 0; lane < VISITED_LANE_COUNT; lane++) {
        reader.cursors[lane] = cursor_open(walker->shard, lane, walker->buffer_budget);
    }
    if (walker->setup->devices->derives_states && walker->place.kind == THREAD_CPU) {
        reader.derived =
            derived_states_create(walker->setup->trace, walker->shard, walker->buffer_budget);
    }
    call_events_begin_thread(walker->call_events);
    while (!slice.is_last) {
        cut_slice(&reader, &slice);
        slice.place = walker->place;
        find_bursts(walker, &slice);
        find_calls(walker, &reader.tracker, &slice);
        if (slice.place.has_readings) {
            slice.plain_stretches =
                plain_stretches_find(&reader.plain_stretches, slice.lanes[LANE_READINGS],
                                     slice.bursts, slice.burst_count);
        }
        for (size_t i = 0; i < COUNT_OF(analyses); i++) {
            analyses[i]->visit(running_at(walker, i)->state, &slice);
        }
    }
    for (enum lane lane = 0; lane < VISITED_LANE_COUNT; lane++) {
        cursor_close(&reader.cursors[lane]);
    }
    derived_states_destroy(reader.derived);
    call_tracker_free(&reader.tracker);
    plain_stretches_free(&reader.plain_stretches);
}

static int compare_function_rows(const void *left, const void *right)
{
    const struct thread_function_row *a = left;
    const struct thread_function_row *b = right;

    return THREE_WAY(a->function, b->function);
}

/* Adds the thread's rows of `functions`, which only its summary fills in. */
static struct thread_summary begin_summary(struct walker *walker)
{
    const struct trace_header *header = &walker->setup->trace->header;
    const struct vector *functions = &walker->setup->regions->functions.entries;
    const struct place *place = &walker->place;
    uint32_t application = header_rank(header, place->rank)->application;
    struct thread_summary summary = {
        .row.rank = (int32_t)place->rank,
        .row.thread = (int32_t)place->thread,
        .row.application = (int32_t)application,
        .row.task = (int32_t)(place->rank - header_application(header, application)->first_rank),
        .row.device = header_role(header, place->rank, place->thread).device,
        .functions = vector_extend(&walker->function_rows.rows, functions->count),
    };

    for (size_t i = 0; i < functions->count; i++) {
        const struct region_function *function = vector_at(functions, i);
        summary.functions[i] =
            (struct thread_function_row){.thread = summary.row.thread, .function = function->value};
    }
    return summary;
}

static void summarise_thread(struct walker *walker)
{
    struct thread_summary summary = begin_summary(walker);

    for (size_t i = 0; i < COUNT_OF(analyses); i++) {
        if (analyses[i]->end_thread != NULL) {
            analyses[i]->end_thread(running_at(walker, i)->state, &walker->place, &summary);
        }
    }
    vector_append(&walker->thread_rows, &summary.row, 1);
    qsort(summary.functions, walker->setup->regions->functions.entries.count,
          sizeof *summary.functions, compare_function_rows);
    if (walker->place.kind != THREAD_CPU) {
        walker->function_rows.rows.count -= walker->setup->regions->functions.entries.count;
    }
    output_post_if_full(walker->setup->output, &walker->function_rows, &walker->place);
}

static void visit_thread(struct walker *walker)
{
    for (size_t i = 0; i < COUNT_OF(analyses); i++) {
        if (analyses[i]->begin_thread != NULL) {
            analyses[i]->begin_thread(running_at(walker, i)->state, &walker->place);
        }
    }
    visit_slices(walker);
    summarise_thread(walker);
}

static void find_regions(struct walker *walker)
{
    const struct analysis_setup *setup = walker->setup;
    struct cursor events = cursor_open(walker->shard, LANE_REGIONS, walker->buffer_budget);

    region_list_build(setup->regions, &events, &setup->trace->meanings, setup->windows);
    cursor_close(&events);

    if (setup->by_event != 0) {
        events = cursor_open(walker->shard, LANE_BY_EVENT, walker->buffer_budget);
        region_list_build_from_values(setup->event_spans, &events, setup->windows);
        cursor_close(&events);
    }
}

static uint64_t first_state_time(struct shard *shard)
{
    const struct vector *segments = shard_segments(shard, LANE_STATES).list;

    return segments->count > 0 ? ((const struct segment *)segments->items)->header.first_time : 0;
}

static uint32_t count_cpu_threads(const struct trace_header *header, uint32_t rank)
{
    uint32_t count = header_rank(header, rank)->thread_count;

    for (uint32_t thread = header->roles.count > 0 ? count : 0; thread > 0; thread--) {
        count -= header_role(header, rank, thread - 1).kind != THREAD_CPU;
    }
    return count;
}

void walker_visit_rank(struct walker *walker, uint32_t rank, uint32_t first, uint32_t end)
{
    const struct trace_header *header = &walker->setup->trace->header;
    const struct rank *declared = header_rank(header, rank);
    uint32_t cpu_threads = (uint32_t)larger(count_cpu_threads(header, rank), 1);

    for (uint32_t thread = first; thread < end; thread++) {
        shard_select(walker->shard, thread);
        if (thread == first) {
            find_regions(walker);
        }
        walker->place = (struct place){
            .rank = rank,
            .thread = thread - declared->first_thread,
            .kind = header_role(header, rank, thread - declared->first_thread).kind,
            .thread_count = cpu_threads,
            .is_in_application = declared->application == walker->setup->application,
            .has_readings = shard_segments(walker->shard, LANE_READINGS).list->count > 0,
            .start = first_state_time(walker->shard),
        };
        visit_thread(walker);
    }

    output_post(walker->setup->output, &walker->function_rows, &walker->place);
    for (size_t i = 0; i < COUNT_OF(analyses); i++) {
        if (analyses[i]->leave_rank != NULL) {
            analyses[i]->leave_rank(running_at(walker, i)->state, &walker->place);
        }
    }
}

void walker_leave_trace(struct walker *walker)
{
    for (size_t i = 0; i < COUNT_OF(analyses); i++) {
        if (analyses[i]->leave_trace != NULL) {
            analyses[i]->leave_trace(running_at(walker, i)->state);
        }
    }
}
