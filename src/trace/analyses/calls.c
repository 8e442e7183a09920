/* MPI calls, user functions and OpenMP tasks: a rank's `calls`, /calls, and mpi_ns. */
#include "base/memory.h"
#include "trace/analyses/analysis.h"
#include "trace/records/events.h"

/* A tracer that sets a new function without closing the last would otherwise grow the stack for
 * ever. Past this depth, a new call ends the innermost one.
 */
enum {
    DEEPEST_NESTING = 1 << 16
};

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
    uint64_t min;
    uint64_t max;
};

struct calls {
    struct map of_thread;
    struct map of_run;
    struct vector stacks[NESTED_KINDS];     /* of struct event: those that opened */
    struct event mpi_calls[MPI_KIND_COUNT]; /* the latest of each kind */
    uint64_t mpi_time;
    uint64_t unpaired;
    struct table rows;
};

static void *create(const struct survey *survey)
{
    struct calls *calls = allocate(1, sizeof *calls);

    (void)survey;
    calls->of_thread = MAP_OF(struct call_total, struct call_key);
    calls->of_run = calls->of_thread;
    calls->stacks[USER_FUNCTIONS] = VECTOR_OF(struct event);
    calls->stacks[TASKS] = VECTOR_OF(struct event);
    calls->rows = table_make(&thread_calls_table);
    return calls;
}

static void destroy(void *state)
{
    struct calls *calls = state;

    map_free(&calls->of_thread);
    map_free(&calls->of_run);
    vector_free(&calls->stacks[USER_FUNCTIONS]);
    vector_free(&calls->stacks[TASKS]);
    table_free(&calls->rows);
    free(calls);
}

static inline void add_total(struct map *totals, const struct call_total *more)
{
    struct call_total *total = MAP_ENTER(totals, &more->key);

    total->min = total->count > 0 ? smaller(total->min, more->min) : more->min;
    total->max = larger(total->max, more->max);
    total->count += more->count;
    total->time = saturating_add(total->time, more->time);
}

static inline void add_call(struct calls *calls, const struct survey *survey,
                            const struct event *opened, uint64_t end)
{
    uint64_t time = windows_measure(survey->windows, opened->time, end);
    struct call_key key = {event_type_of(opened->kind), opened->value};

    if (time > 0 || windows_meet(survey->windows, opened->time, end)) {
        add_total(&calls->of_thread, &(struct call_total){key, 1, time, time, time});
    }
}

static inline void take_mpi(struct calls *calls, const struct survey *survey,
                            const struct event *event)
{
    struct event *latest = &calls->mpi_calls[event->kind];

    if (latest->value != 0) {
        add_call(calls, survey, latest, event->time);
    } else {
        calls->unpaired += event->value == 0;
    }
    *latest = *event;
}

static void close_innermost(struct calls *calls, const struct survey *survey, struct vector *stack,
                            uint64_t time)
{
    add_call(calls, survey, vector_last(stack), time);
    stack->count--;
}

static void take_nested(struct calls *calls, const struct survey *survey, struct vector *stack,
                        const struct event *event)
{
    if (event->value == 0 && stack->count == 0) {
        calls->unpaired++;
        return;
    }
    if (event->value == 0 || stack->count == DEEPEST_NESTING) {
        calls->unpaired += event->value != 0;
        close_innermost(calls, survey, stack, event->time);
    }
    if (event->value != 0) {
        vector_append(stack, event, 1);
    }
}

static void visit(void *state, struct survey *survey, const struct slice *slice)
{
    struct calls *calls = state;
    const struct event *events = slice->lanes[LANE_EVENTS].records;

    for (size_t i = 0; i < slice->call_count; i++) {
        calls->mpi_time +=
            windows_measure(survey->windows, slice->calls[i].start, slice->calls[i].end);
    }
    for (size_t i = 0; i < slice->lanes[LANE_EVENTS].count; i++) {
        if (events[i].kind < MPI_KIND_COUNT) {
            take_mpi(calls, survey, &events[i]);
        } else if (events[i].kind == KIND_USER_FUNCTION) {
            take_nested(calls, survey, &calls->stacks[USER_FUNCTIONS], &events[i]);
        } else if (events[i].kind == KIND_TASK || events[i].kind == KIND_NEW_TASK) {
            take_nested(calls, survey, &calls->stacks[TASKS], &events[i]);
        }
    }
}

static int compare_keys(const void *left, const void *right)
{
    const struct call_key *a = left;
    const struct call_key *b = right;

    return a->type != b->type ? THREE_WAY(a->type, b->type) : THREE_WAY(a->value, b->value);
}

static struct call_row row_of(const struct call_total *total, struct survey *survey)
{
    uint32_t type = (uint32_t)total->key.type;
    const char *nested_kind = type == EVENT_USER_FUNCTION ? "user_function" : "task";

    return (struct call_row){
        .kind = event_is_mpi_call(type) ? "mpi" : nested_kind,
        .name = labels_value(survey->labels, type, total->key.value),
        .type = type,
        .value = total->key.value,
        .count = (int64_t)total->count,
        .total_ns = table_sum(total->time),
        .min_ns = (int64_t)total->min,
        .mean_ns = (double)total->time / (double)total->count,
        .max_ns = (int64_t)total->max,
    };
}

static void close_all(struct calls *calls, const struct survey *survey)
{
    for (uint32_t kind = 0; kind < MPI_KIND_COUNT; kind++) {
        if (calls->mpi_calls[kind].value != 0) {
            calls->unpaired++;
            take_mpi(calls, survey, &(struct event){survey->windows->duration, 0, kind});
        }
    }
    for (size_t kind = 0; kind < NESTED_KINDS; kind++) {
        calls->unpaired += calls->stacks[kind].count;
        while (calls->stacks[kind].count > 0) {
            close_innermost(calls, survey, &calls->stacks[kind], survey->windows->duration);
        }
    }
}

static void end_thread(void *state, struct survey *survey)
{
    struct calls *calls = state;

    close_all(calls, survey);
    map_sort(&calls->of_thread, compare_keys);
    for (size_t i = 0; i < calls->of_thread.entries.count; i++) {
        const struct call_total *total = vector_at(&calls->of_thread.entries, i);
        struct call_row call = row_of(total, survey);
        struct thread_call_row row = {survey->row.thread, call.kind,  call.name,     call.type,
                                      call.value,         call.count, call.total_ns, call.min_ns,
                                      call.mean_ns,       call.max_ns};
        vector_append(&calls->rows.rows, &row, 1);
        if (survey->is_in_application) {
            add_total(&calls->of_run, total);
        }
    }
    survey->row.mpi_ns = table_sum(calls->mpi_time);
    survey_warn(
        survey, "unpaired_call",
        "a call without a start is ignored, and one without an end lasts until the trace ends",
        calls->unpaired, UINT64_MAX);
    survey_post_if_full(survey, &calls->rows);

    map_free(&calls->of_thread);
    calls->mpi_time = 0;
    calls->unpaired = 0;
}

static void leave_rank(void *state, struct survey *survey)
{
    survey_post(survey, &((struct calls *)state)->rows);
}

static bool pack_run(void *state, struct survey *survey, struct vector *bytes)
{
    (void)survey;
    pack_items(bytes, &((struct calls *)state)->of_run.entries);
    return false;
}

static void merge_run(void *state, struct survey *survey, struct unpacker *bytes)
{
    (void)survey;
    while (unpacker_has_more(bytes)) {
        struct call_total total;
        unpack_bytes(bytes, &total, sizeof total);
        add_total(&((struct calls *)state)->of_run, &total);
    }
}

static void finish_run(void *state, struct survey *survey)
{
    struct calls *calls = state;
    struct table table = table_make(&calls_table);

    map_sort(&calls->of_run, compare_keys);
    for (size_t i = 0; i < calls->of_run.entries.count; i++) {
        struct call_row row = row_of(vector_at(&calls->of_run.entries, i), survey);
        vector_append(&table.rows, &row, 1);
    }
    survey_post(survey, &table);
    table_free(&table);
}

const struct analysis calls_analysis = {
    .create = create,
    .destroy = destroy,
    .visit = visit,
    .end_thread = end_thread,
    .leave_rank = leave_rank,
    .run = {pack_run, merge_run, finish_run},
};
