/* MPI calls, user functions and OpenMP tasks: a rank's `calls`, /calls, and mpi_ns. */
#include "base/memory.h"
#include "trace/analyses/analysis.h"
#include "trace/analyses/mpi_statistics.h"

enum nested_kind {
    USER_FUNCTIONS,
    TASKS,
    NESTED_KINDS,
};

struct call_key {
    uint64_t type;
    uint64_t value;
};

struct call_sums {
    uint64_t count;
    uint64_t time;
    uint64_t outermost_time; /* without the calls that lie in one of the same function */
    uint64_t inverted_min;   /* so that it begins at 0 */
    uint64_t max;
};

struct call_total {
    struct call_key key;
    struct call_sums sums;
};

struct thread_callee {
    struct call_sums sums;
    uint64_t open_count; /* on the stacks */
};

struct calls {
    const struct windows *windows;
    const struct labels *labels;
    const struct meanings *meanings;
    struct analysis_output output;

    struct vector callees;   /* of struct thread_callee, by their numbers */
    struct vector of_thread; /* of struct call_total, once it has ended */
    struct map of_trace;
    struct vector stacks[NESTED_KINDS]; /* of struct call_event: those that opened */
    struct mpi_statistics statistics;
    struct call_event mpi_calls[MPI_KIND_COUNT]; /* the latest of each kind */
    uint64_t mpi_time;
    uint64_t reported_mpi_time; /* in burst mode */
    uint64_t thread_start;
    uint64_t unpaired;
    struct table rows;
};

static void *create(const struct analysis_setup *setup)
{
    struct calls *calls = allocate(1, sizeof *calls);

    calls->windows = setup->windows;
    calls->labels = &setup->trace->labels;
    calls->meanings = &setup->trace->meanings;
    calls->output = setup->output;
    calls->callees = VECTOR_OF(struct thread_callee);
    calls->of_thread = VECTOR_OF(struct call_total);
    calls->of_trace = MAP_OF(struct call_total, struct call_key);
    calls->stacks[USER_FUNCTIONS] = VECTOR_OF(struct call_event);
    calls->stacks[TASKS] = VECTOR_OF(struct call_event);
    calls->rows = table_make(&thread_calls_table);
    return calls;
}

static void destroy(void *state)
{
    struct calls *calls = state;

    vector_free(&calls->callees);
    vector_free(&calls->of_thread);
    map_free(&calls->of_trace);
    vector_free(&calls->stacks[USER_FUNCTIONS]);
    vector_free(&calls->stacks[TASKS]);
    table_free(&calls->rows);
    free(calls);
}

static void begin_thread(void *state, const struct place *place)
{
    ((struct calls *)state)->thread_start = place->start;
}

static inline void add_sums(struct call_sums *sums, struct call_sums more)
{
    sums->inverted_min = larger(sums->inverted_min, more.inverted_min);
    sums->max = larger(sums->max, more.max);
    sums->count += more.count;
    sums->time = saturating_add(sums->time, more.time);
    sums->outermost_time = saturating_add(sums->outermost_time, more.outermost_time);
}

static void add_total(struct map *totals, const struct call_total *more)
{
    add_sums(&((struct call_total *)map_enter(totals, &more->key, NULL))->sums, more->sums);
}

static inline struct thread_callee *callee_of(struct calls *calls, const struct call_event *event)
{
    return (struct thread_callee *)calls->callees.items + event->callee;
}

static inline void add_call(struct calls *calls, const struct call_event *opened,
                            const struct call_event *closed, bool is_outermost)
{
    uint64_t time = closed->clock - opened->clock;

    if (time > 0 || windows_meet(calls->windows, opened->time, closed->time)) {
        add_sums(&callee_of(calls, opened)->sums,
                 (struct call_sums){1, time, is_outermost ? time : 0, ~time, time});
    }
}

static inline void take_mpi(struct calls *calls, const struct call_event *event)
{
    struct call_event *latest = &calls->mpi_calls[event->kind];

    if (call_event_opens(latest)) {
        add_call(calls, latest, event, true);
    } else if (UNLIKELY(!call_event_opens(event))) {
        calls->unpaired += event->time > calls->thread_start;
    }
    *latest = *event;
}

static inline void close_innermost(struct calls *calls, struct vector *stack,
                                   const struct call_event *event)
{
    const struct call_event *opened = (const struct call_event *)stack->items + --stack->count;

    add_call(calls, opened, event, --callee_of(calls, opened)->open_count == 0);
}

static inline void take_nested(struct calls *calls, struct vector *stack,
                               const struct call_event *event)
{
    if (!call_event_opens(event) && stack->count == 0) {
        calls->unpaired += event->time > calls->thread_start;
        return;
    }
    if (!call_event_opens(event) || stack->count == DEEPEST_NESTING) {
        calls->unpaired += call_event_opens(event);
        close_innermost(calls, stack, event);
    }
    if (call_event_opens(event)) {
        *(struct call_event *)vector_extend(stack, 1) = *event;
        callee_of(calls, event)->open_count++;
    }
}

static void take_mpi_times(struct calls *calls, struct record_span lane)
{
    const struct event *events = lane.records;

    for (size_t i = 0; i < lane.count; i++) {
        if (events[i].kind == KIND_MPI_TIME &&
            mpi_statistics_take(&calls->statistics, &events[i])) {
            uint64_t time =
                windows_share(calls->windows, events[i].value, calls->statistics.interval);
            calls->reported_mpi_time = saturating_add(calls->reported_mpi_time, time);
        }
    }
}

static void close_all(struct calls *calls)
{
    const struct windows *windows = calls->windows;
    struct call_event end = {.time = windows->duration,
                             .clock = windows_time_before(windows, windows->duration)};

    for (end.kind = 0; end.kind < MPI_KIND_COUNT; end.kind++) {
        if (call_event_opens(&calls->mpi_calls[end.kind])) {
            calls->unpaired++;
            take_mpi(calls, &end);
        }
    }
    for (size_t kind = 0; kind < NESTED_KINDS; kind++) {
        calls->unpaired += calls->stacks[kind].count;
        while (calls->stacks[kind].count > 0) {
            close_innermost(calls, &calls->stacks[kind], &end);
        }
    }
}

static void list_totals(struct calls *calls, const struct call_events *events)
{
    const struct thread_callee *callees = calls->callees.items;

    for (size_t number = 0; number < calls->callees.count; number++) {
        struct callee callee = callee_at(events, number);
        struct call_total total = {{calls->meanings->types[callee.kind], callee.value},
                                   callees[number].sums};

        vector_append(&calls->of_thread, &total, total.sums.count > 0 ? 1 : 0);
    }
    calls->callees.count = 0;
}

static void visit(void *state, const struct slice *slice)
{
    struct calls *calls = state;
    const struct call_event *event = slice->call_events->events.items;
    uint64_t mpi_time = 0;

    for (size_t i = 0; i < slice->call_count; i++) {
        mpi_time += windows_measure(calls->windows, slice->calls[i].start, slice->calls[i].end);
    }
    calls->mpi_time += mpi_time;

    vector_resize(&calls->callees, callee_count(slice->call_events));
    for (size_t left = slice->call_events->events.count; left > 0; left--, event++) {
        if (event->kind < MPI_KIND_COUNT) {
            take_mpi(calls, event);
        } else {
            enum nested_kind kind = event->kind == KIND_USER_FUNCTION ? USER_FUNCTIONS : TASKS;
            take_nested(calls, &calls->stacks[kind], event);
        }
    }
    if (slice->call_events->has_mpi_time) {
        take_mpi_times(calls, slice->lanes[LANE_EVENTS]);
    }
    if (slice->is_last) {
        close_all(calls);
        list_totals(calls, slice->call_events);
    }
}

static int compare_keys(const void *left, const void *right)
{
    const struct call_key *a = left;
    const struct call_key *b = right;

    return a->type != b->type ? THREE_WAY(a->type, b->type) : THREE_WAY(a->value, b->value);
}

static struct call_row row_of(const struct calls *calls, const struct call_total *total)
{
    uint32_t type = (uint32_t)total->key.type;
    enum event_kind kind = meanings_kind(calls->meanings, type);
    const char *nested_kind = kind == KIND_USER_FUNCTION ? "user_function" : "task";

    return (struct call_row){
        .kind = kind < MPI_KIND_COUNT ? "mpi" : nested_kind,
        .name = labels_value(calls->labels, type, total->key.value),
        .type = type,
        .value = total->key.value,
        .count = (int64_t)total->sums.count,
        .total_ns = table_sum(total->sums.outermost_time),
        .min_ns = (int64_t)~total->sums.inverted_min,
        .mean_ns = (double)total->sums.time / (double)total->sums.count,
        .max_ns = (int64_t)total->sums.max,
        .location = labels_location(calls->labels, type, total->key.value),
    };
}

static void end_thread(void *state, const struct place *place, struct thread_summary *summary)
{
    struct calls *calls = state;

    vector_sort(&calls->of_thread, compare_keys);
    for (size_t i = 0; i < calls->of_thread.count; i++) {
        const struct call_total *total = vector_at(&calls->of_thread, i);
        struct call_row call = row_of(calls, total);
        struct thread_call_row row = {summary->row.thread, call.kind,  call.name,     call.type,
                                      call.value,          call.count, call.total_ns, call.min_ns,
                                      call.mean_ns,        call.max_ns};
        vector_append(&calls->rows.rows, &row, 1);
        if (place->is_in_application) {
            add_total(&calls->of_trace, total);
        }
    }
    summary->row.mpi_ns = table_sum(saturating_add(calls->mpi_time, calls->reported_mpi_time));
    output_warn(
        calls->output, place, "unpaired_call",
        "a call without a start is ignored, and one without an end lasts until the trace ends",
        calls->unpaired, UINT64_MAX);
    output_post_if_full(calls->output, &calls->rows, place);

    calls->of_thread.count = 0;
    calls->statistics = (struct mpi_statistics){0};
    calls->mpi_time = 0;
    calls->reported_mpi_time = 0;
    calls->unpaired = 0;
}

static void leave_rank(void *state, const struct place *place)
{
    struct calls *calls = state;

    output_post(calls->output, &calls->rows, place);
}

static bool pack_trace(void *state, struct vector *bytes)
{
    pack_items(bytes, &((struct calls *)state)->of_trace.entries);
    return false;
}

static void merge_trace(void *state, struct unpacker *bytes)
{
    while (unpacker_has_more(bytes)) {
        struct call_total total;
        unpack_bytes(bytes, &total, sizeof total);
        add_total(&((struct calls *)state)->of_trace, &total);
    }
}

static void finish_trace(void *state)
{
    struct calls *calls = state;
    struct table table = table_make(&calls_table);

    map_sort(&calls->of_trace, compare_keys);
    for (size_t i = 0; i < calls->of_trace.entries.count; i++) {
        struct call_row row = row_of(calls, vector_at(&calls->of_trace.entries, i));
        vector_append(&table.rows, &row, 1);
    }
    output_post(calls->output, &table, NULL);
    table_free(&table);
}

const struct analysis calls_analysis = {
    .create = create,
    .destroy = destroy,
    .begin_thread = begin_thread,
    .visit = visit,
    .end_thread = end_thread,
    .leave_rank = leave_rank,
    .trace = {pack_trace, merge_trace},
    .finish_trace = finish_trace,
};
