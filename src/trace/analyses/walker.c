#include "trace/analyses/walker.h"

#include "trace/records/events.h"

/* Counters come before regions, which post what both found for each function. */
static const struct analysis *const analyses[] = {
    &states_analysis,   &counters_analysis, &regions_analysis,
    &calls_analysis,    &bursts_analysis,   &messages_analysis,
    &timeline_analysis, &records_analysis,  &call_steps_analysis,
};

/* The lanes of one thread, read side by side. */
struct thread_reader {
    struct cursor cursors[VISITED_LANE_COUNT];
    struct record_span waiting[VISITED_LANE_COUNT];
    struct call_tracker tracker;
};

struct walker walker_make(struct survey *survey, struct shard *shard)
{
    struct walker walker = {survey, shard, VECTOR_OF(struct running_analysis),
                            VECTOR_OF(struct thread_row), VECTOR_OF(struct interval)};

    survey->functions = VECTOR_OF(struct function_work);
    for (size_t i = 0; i < COUNT_OF(analyses); i++) {
        struct running_analysis running = {analyses[i], analyses[i]->create(survey)};
        vector_append(&walker.analyses, &running, 1);
    }
    shard_rewind(shard);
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
    vector_free(&walker->survey->functions);
}

/* The lane whose waiting batch ends first gives all of it, and the others what comes before. */
static void cut_slice(struct thread_reader *reader, struct slice *slice)
{
    enum lane shortest = VISITED_LANE_COUNT;
    uint64_t horizon = UINT64_MAX;

    for (enum lane lane = 0; lane < VISITED_LANE_COUNT; lane++) {
        struct record_span *waiting = &reader->waiting[lane];
        if (waiting->count == 0) {
            *waiting = cursor_next(&reader->cursors[lane]);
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
    size_t state_count = slice->lanes[LANE_STATES].count;
    uint64_t duration = walker->survey->windows->duration;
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
                      walker->survey->windows->duration);
    slice->tracker = tracker;
    slice->calls = tracker->calls.items;
    slice->call_count = tracker->calls.count;
    if (!slice->is_last && slice->call_count > 0) {
        slice->latest_call = &slice->calls[--slice->call_count];
    }
}

static void visit_slices(struct walker *walker)
{
    struct thread_reader reader = {.tracker = call_tracker_make()};
    struct slice slice = {0};

    for (enum lane lane = 0; lane < VISITED_LANE_COUNT; lane++) {
        reader.cursors[lane] = cursor_open(walker->shard, lane, walker->survey->buffer_budget);
    }
    while (!slice.is_last) {
        cut_slice(&reader, &slice);
        find_bursts(walker, &slice);
        find_calls(walker, &reader.tracker, &slice);
        for (size_t i = 0; i < COUNT_OF(analyses); i++) {
            analyses[i]->visit(running_at(walker, i)->state, walker->survey, &slice);
        }
    }
    for (enum lane lane = 0; lane < VISITED_LANE_COUNT; lane++) {
        cursor_close(&reader.cursors[lane]);
    }
    call_tracker_free(&reader.tracker);
}

static void visit_thread(struct walker *walker)
{
    struct survey *survey = walker->survey;
    uint32_t application = header_rank(survey->header, survey->rank)->application;

    survey->has_readings = walker->shard->segments[LANE_READINGS].count > 0;
    survey->row = (struct thread_row){
        .rank = (int32_t)survey->rank,
        .thread = (int32_t)survey->thread,
        .application = (int32_t)application,
        .task =
            (int32_t)(survey->rank - header_application(survey->header, application)->first_rank),
    };
    survey->functions.count = 0;
    vector_resize(&survey->functions, survey->regions->functions.entries.count);

    visit_slices(walker);
    for (size_t i = 0; i < COUNT_OF(analyses); i++) {
        if (analyses[i]->end_thread != NULL) {
            analyses[i]->end_thread(running_at(walker, i)->state, survey);
        }
    }
    vector_append(&walker->thread_rows, &survey->row, 1);
}

void walker_visit_rank(struct walker *walker, uint32_t rank, uint32_t first, uint32_t end)
{
    struct survey *survey = walker->survey;
    const struct rank *declared = header_rank(survey->header, rank);

    survey->rank = rank;
    survey->thread_count = declared->thread_count;
    survey->is_in_application = declared->application == survey->application;

    for (uint32_t thread = first; thread < end; thread++) {
        survey->thread = thread - declared->first_thread;
        shard_select(walker->shard, thread);
        if (thread == first) {
            struct cursor events = cursor_open(walker->shard, LANE_REGIONS, survey->buffer_budget);
            region_list_build(survey->regions, &events, survey->windows);
            cursor_close(&events);
        }
        visit_thread(walker);
    }
    for (size_t i = 0; i < COUNT_OF(analyses); i++) {
        if (analyses[i]->leave_rank != NULL) {
            analyses[i]->leave_rank(running_at(walker, i)->state, survey);
        }
    }
}

void walker_leave_run(struct walker *walker)
{
    for (size_t i = 0; i < COUNT_OF(analyses); i++) {
        if (analyses[i]->leave_run != NULL) {
            analyses[i]->leave_run(running_at(walker, i)->state, walker->survey);
        }
    }
}
