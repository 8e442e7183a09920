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

struct call_total {
    struct call_key key;
    uint64_t count;
    uint64_t time;
    uint64_t outermost_time; /* without the calls that lie in one of the same function */
    uint64_t min;
    uint64_t max;
};

struct open_calls {
    struct call_key key;
    uint64_t count;
};

struct calls {
    const struct windows *windows;
    const struct labels *labels;
    const struct meanings *meanings;
    struct analysis_output output;

    struct map of_thread;
    struct map of_trace;
    struct vector stacks[NESTED_KINDS]; /* of struct event: those that opened */
    struct map open_calls;              /* of each function on those stacks */
    struct mpi_statistics statistics;
    struct event mpi_calls[MPI_KIND_COUNT]; /* the latest of each kind */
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
    calls->of_thread = MAP_OF(struct call_total, struct call_key);
    calls->of_trace = calls->of_thread;
    calls->open_calls = MAP_OF(struct open_calls, struct call_key);
    calls->stacks[USER_FUNCTIONS] = VECTOR_OF(struct event);
    calls->stacks[TASKS] = VECTOR_OF(struct event);
    calls->rows = table_make(&thread_calls_table);
    return calls;
}

static void destroy(void *state)
{
    struct calls *calls = state;

    map_free(&calls->of_thread);
    map_free(&calls->of_trace);
    map_free(&calls->open_calls);
    vector_free(&calls->stacks[USER_FUNCTIONS]);
    vector_free(&calls->stacks[TASKS]);
    table_free(&calls->rows);
    free(calls);
}

static void begin_thread(void *state, const struct place *place)
{
    ((struct calls *)state)->thread_start = place->start;
}

static inline void add_total(struct map *totals, const struct call_total *more)
{
    struct call_total *total = MAP_ENTER(totals, &more->key);

    total->min = total->count > 0 ? smaller(total->min, more->min) : more->min;
    total->max = larger(total->max, more->max);
    total->count += more->count;
    total->time = saturating_add(total->time, more->time);
    total->outermost_time = saturating_add(total->outermost_time, more->outermost_time);
}

static inline struct call_key key_of(const struct calls *calls, const struct event *opened)
{
    return (struct call_key){calls->meanings->types[opened->kind], opened->value};
}

static inline void add_call(struct calls *calls, const struct event *opened, uint64_t end,
                            bool is_outermost)
{
    uint64_t time = windows_measure(calls->windows, opened->time, end);
    struct call_total call = {key_of(calls, opened), 1, time, is_outermost ? time : 0, time, time};

    if (time > 0 || windows_meet(calls->windows, opened->time, end)) {
        add_total(&calls->of_thread, &call);
    }
}

static inline void take_mpi(struct calls *calls, const struct event *event)
{
    struct event *latest = &calls->mpi_calls[event->kind];

    if (latest->value != 0) {
        add_call(calls, latest, event->time, true);
    } else {
        calls->unpaired += event->value == 0 && event->time > calls->thread_start;
    }
    *latest = *event;
}

static uint64_t *open_count_of(struct calls *calls, const struct event *opened)
{
    struct call_key key = key_of(calls, opened);
    struct open_calls *open = MAP_ENTER(&calls->open_calls, &key);

    return &open->count;
}

static void close_innermost(struct calls *calls, struct vector *stack, uint64_t time)
{
    const struct event *opened = vector_last(stack);
    uint64_t *open_count = open_count_of(calls, opened);

    *open_count -= 1;
    add_call(calls, opened, time, *open_count == 0);
    stack->count--;
}

static void take_nested(struct calls *calls, struct vector *stack, const struct event *event)
{
    if (event->value == 0 && stack->count == 0) {
        calls->unpaired += event->time > calls->thread_start;
        return;
    }
    if (event->value == 0 || stack->count == DEEPEST_NESTING) {
        calls->unpaired += event->value != 0;
        close_innermost(calls, stack, event->time);
    }
    if (event->value != 0) {
        vector_append(stack, event, 1);
        *open_count_of(calls, event) += 1;
    }
}

static void take_mpi_time(struct calls *calls, const struct event *event)
{
    if (mpi_statistics_take(&calls->statistics, event)) {
        uint64_t time = windows_share(calls->windows, event->value, calls->statistics.interval);
        calls->reported_mpi_time = saturating_add(calls->reported_mpi_time, time);
    }
}

static void visit(void *state, const struct slice *slice)
{
    struct calls *calls = state;
    const struct event *events = slice->lanes[LANE_EVENTS].records;

    for (size_t i = 0; i < slice->call_count; i++) {
        calls->mpi_time +=
            windows_measure(calls->windows, slice->calls[i].start, slice->calls[i].end);
    }
    for (size_t i = 0; i < slice->lanes[LANE_EVENTS].count; i++) {
        if (events[i].kind < MPI_KIND_COUNT) {
            take_mpi(calls, &events[i]);
        } else if (events[i].kind == KIND_USER_FUNCTION) {
            take_nested(calls, &calls->stacks[USER_FUNCTIONS], &events[i]);
        } else if (events[i].kind == KIND_TASK || events[i].kind == KIND_NEW_TASK) {
            take_nested(calls, &calls->stacks[TASKS], &events[i]);
        } else if (events[i].kind == KIND_MPI_TIME) {
            take_mpi_time(calls, &events[i]);
        }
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
        .count = (int64_t)total->count,
        .total_ns = table_sum(total->outermost_time),
        .min_ns = (int64_t)total->min,
        .mean_ns = (double)total->time / (double)total->count,
        .max_ns = (int64_t)total->max,
        .location = labels_location(calls->labels, type, total->key.value),
    };
}

static void close_all(struct calls *calls)
{
    for (uint32_t kind = 0; kind < MPI_KIND_COUNT; kind++) {
        if (calls->mpi_calls[kind].value != 0) {
            calls->unpaired++;
            take_mpi(calls, &(struct event){calls->windows->duration, 0, kind});
        }
    }
    for (size_t kind = 0; kind < NESTED_KINDS; kind++) {
        calls->unpaired += calls->stacks[kind].count;
        while (calls->stacks[kind].count > 0) {
            close_innermost(calls, &calls->stacks[kind], calls->windows->duration);
        }
    }
}

static void end_thread(void *state, const struct place *place, struct thread_summary *summary)
{
    struct calls *calls = state;

    close_all(calls);
    map_sort(&calls->of_thread, compare_keys);
    for (size_t i = 0; i < calls->of_thread.entries.count; i++) {
        const struct call_total *total = vector_at(&calls->of_thread.entries, i);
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

    map_free(&calls->of_thread);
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
