#include "trace/analyses/main_calls.h"

#include "base/memory.h"
#include "tables/timeline_tables.h"

struct callee {
    uint64_t type;
    uint64_t value;
};

struct callee_time {
    struct callee callee;
    uint64_t time;
};

/* How far the thread has been followed. */
struct progress {
    uint64_t time;
    uint64_t region; /* the first that does not end before `time` */
    size_t bin;
    uint64_t mpi_values[MPI_KIND_COUNT];
    uint32_t mpi_kind; /* of the innermost call; its value is 0 outside MPI */
};

struct main_calls {
    const struct windows *windows;
    const struct meanings *meanings;
    struct region_list *regions;
    struct analysis_output output;
    const uint64_t *edges;

    struct progress progress;
    struct vector functions; /* of uint64_t: the user functions that are open */
    struct map times;        /* struct callee_time, in the current bin */
    struct vector in_bin;    /* of size_t: the places of those that have any, the earliest first */
    struct table rows;
};

struct main_calls *main_calls_create(const struct analysis_setup *setup, const uint64_t *edges)
{
    struct main_calls *calls = allocate(1, sizeof *calls);

    *calls = (struct main_calls){
        .windows = setup->windows,
        .meanings = &setup->trace->meanings,
        .regions = setup->regions,
        .output = setup->output,
        .edges = edges,
        .functions = VECTOR_OF(uint64_t),
        .times = MAP_OF(struct callee_time, struct callee),
        .in_bin = VECTOR_OF(size_t),
        .rows = table_make(&main_calls_table),
    };
    return calls;
}

void main_calls_destroy(struct main_calls *calls)
{
    vector_free(&calls->functions);
    map_free(&calls->times);
    vector_free(&calls->in_bin);
    table_free(&calls->rows);
    free(calls);
}

/* A tie goes to the call that came first. */
static void close_bin(struct main_calls *calls)
{
    const size_t *places = calls->in_bin.items;
    struct callee_time most = {0};

    for (size_t i = 0; i < calls->in_bin.count; i++) {
        struct callee_time *entry = vector_at(&calls->times.entries, places[i]);

        most = entry->time > most.time ? *entry : most;
        entry->time = 0;
    }
    if (most.time > 0) {
        struct main_call_row row = {(int64_t)calls->progress.bin, (int64_t)most.callee.type,
                                    most.callee.value, (int64_t)most.time};
        vector_append(&calls->rows.rows, &row, 1);
    }
    calls->in_bin.count = 0;
    calls->progress.bin++;
}

/* Gives the callee the time from where the thread is until `until`. */
static inline void credit(struct main_calls *calls, struct callee callee, uint64_t until)
{
    uint64_t start = windows_time_before(calls->windows, calls->progress.time);
    uint64_t end = windows_time_before(calls->windows, until);

    while (start < end) {
        uint64_t edge = calls->edges[calls->progress.bin + 1];

        if (UNLIKELY(start >= edge)) {
            close_bin(calls);
        } else {
            struct callee_time *entry = MAP_ENTER(&calls->times, &callee);

            if (UNLIKELY(entry->time == 0)) {
                *(size_t *)vector_extend(&calls->in_bin, 1) = map_index_of(&calls->times, entry);
            }
            entry->time += smaller(end, edge) - start;
            start = smaller(end, edge);
        }
    }
    calls->progress.time = until;
}

static inline void credit_user_function(struct main_calls *calls, uint64_t until)
{
    if (calls->functions.count > 0) {
        uint64_t innermost = *(const uint64_t *)vector_last(&calls->functions);
        credit(calls, (struct callee){calls->meanings->types[KIND_USER_FUNCTION], innermost},
               until);
    }
    calls->progress.time = until;
}

static void credit_functions(struct main_calls *calls, uint64_t until)
{
    struct progress *progress = &calls->progress;

    for (; progress->region < calls->regions->count; progress->region++) {
        const struct region *region = region_list_at(calls->regions, progress->region);
        const struct region_function *function =
            vector_at(&calls->regions->functions.entries, region->function);

        credit_user_function(calls, clamp(region->start, progress->time, until));
        credit(calls, (struct callee){OPENMP_FUNCTION_TYPE, function->value},
               clamp(region->end, progress->time, until));
        if (region->end > until) {
            return;
        }
    }
    credit_user_function(calls, until);
}

static inline void advance(struct main_calls *calls, uint64_t until)
{
    uint32_t kind = calls->progress.mpi_kind;
    uint64_t value = calls->progress.mpi_values[kind];

    if (value != 0) {
        credit(calls, (struct callee){calls->meanings->types[kind], value}, until);
    } else if (calls->progress.region < calls->regions->count) {
        credit_functions(calls, until);
    } else {
        credit_user_function(calls, until);
    }
}

/* Old tracers show calls within a collective, which goes on when they end. */
static inline void take_mpi(struct main_calls *calls, const struct event *event)
{
    uint64_t *values = calls->progress.mpi_values;
    uint32_t kind = event->kind;

    values[kind] = event->value;
    for (uint32_t other = 0; values[kind] == 0 && other < MPI_KIND_COUNT; other++) {
        kind = other;
    }
    calls->progress.mpi_kind = kind;
}

static void take_user_function(struct vector *functions, uint64_t value)
{
    if (functions->count > 0 && (value == 0 || functions->count == DEEPEST_NESTING)) {
        functions->count--;
    }
    if (value != 0) {
        vector_append(functions, &value, 1);
    }
}

void main_calls_visit(struct main_calls *calls, const struct slice *slice)
{
    const struct event *events = slice->lanes[LANE_EVENTS].records;

    for (size_t i = 0; i < slice->lanes[LANE_EVENTS].count; i++) {
        if (events[i].kind < MPI_KIND_COUNT) {
            advance(calls, events[i].time);
            take_mpi(calls, &events[i]);
        } else if (events[i].kind == KIND_USER_FUNCTION) {
            advance(calls, events[i].time);
            take_user_function(&calls->functions, events[i].value);
        }
    }

    if (slice->is_last) {
        advance(calls, larger(calls->windows->duration, calls->progress.time));
        close_bin(calls);
        output_post(calls->output, &calls->rows, &slice->place);
        calls->progress = (struct progress){0};
        calls->functions.count = 0;
        map_free(&calls->times);
    }
}
