#include "trace/analyses/main_calls.h"

#include "base/memory.h"
#include "tables/timeline_tables.h"

/* Callees and the functions of regions take turns among the places, from 1. */
enum {
    NO_PLACE = 0
};

/* How far the thread has been followed. Its times are analysed times. */
struct progress {
    uint64_t clock;
    uint64_t region; /* the first that does not end before then */
    size_t bin;
    uint64_t bin_end;
    size_t mpi_places[MPI_KIND_COUNT];
    unsigned open_kinds; /* a bit for each of those that holds a call */
    size_t mpi_place;    /* of the innermost call */
};

struct main_calls {
    const struct windows *windows;
    const struct meanings *meanings;
    struct region_list *regions;
    const struct call_events *events;
    struct analysis_output output;
    const uint64_t *edges;

    struct progress progress;
    struct vector functions; /* of size_t: the places of the user functions that are open */
    struct vector times;     /* of uint64_t: for each place, in the current bin */
    struct vector in_bin;    /* of size_t: the places that have any, the earliest first */
    struct table rows;
};

static inline size_t place_of_callee(size_t number)
{
    return 2 * number + 1;
}

static inline size_t place_of_region_function(size_t number)
{
    return 2 * number + 2;
}

struct main_calls *main_calls_create(const struct analysis_setup *setup, const uint64_t *edges)
{
    struct main_calls *calls = allocate(1, sizeof *calls);

    *calls = (struct main_calls){
        .windows = setup->windows,
        .meanings = &setup->trace->meanings,
        .regions = setup->regions,
        .output = setup->output,
        .edges = edges,
        .progress.bin_end = edges[1],
        .functions = VECTOR_OF(size_t),
        .times = VECTOR_OF(uint64_t),
        .in_bin = VECTOR_OF(size_t),
        .rows = table_make(&main_calls_table),
    };
    return calls;
}

void main_calls_destroy(struct main_calls *calls)
{
    vector_free(&calls->functions);
    vector_free(&calls->times);
    vector_free(&calls->in_bin);
    table_free(&calls->rows);
    free(calls);
}

static void add_row(struct main_calls *calls, size_t place, uint64_t time)
{
    const struct region_function *functions = calls->regions->functions.entries.items;
    size_t number = (place - 1) / 2;
    struct main_call_row row = {(int64_t)calls->progress.bin, OPENMP_FUNCTION_TYPE, 0,
                                (int64_t)time};

    if (place == place_of_callee(number)) {
        struct callee callee = callee_at(calls->events, number);

        row.type = calls->meanings->types[callee.kind];
        row.value = callee.value;
    } else {
        row.value = functions[number].value;
    }
    vector_append(&calls->rows.rows, &row, 1);
}

/* A tie goes to the call that came first. */
static void close_bin(struct main_calls *calls)
{
    const size_t *places = calls->in_bin.items;
    uint64_t *times = calls->times.items;
    size_t longest = NO_PLACE;
    uint64_t most = 0;

    for (size_t i = 0; i < calls->in_bin.count; i++) {
        longest = times[places[i]] > most ? places[i] : longest;
        most = larger(most, times[places[i]]);
        times[places[i]] = 0;
    }
    if (longest != NO_PLACE) {
        add_row(calls, longest, most);
    }
    calls->in_bin.count = 0;
}

/* Gives the place the time from where the thread is until `until`, which lies in the bin. */
static inline void credit_in_bin(struct main_calls *calls, size_t place, uint64_t until)
{
    uint64_t *time = (uint64_t *)calls->times.items + place;
    uint64_t more = until - calls->progress.clock;

    if (*time == 0 && more > 0) {
        ((size_t *)calls->in_bin.items)[calls->in_bin.count++] = place;
    }
    *time += more;
    calls->progress.clock = until;
}

NEVER_INLINE void cross_bins(struct main_calls *calls, size_t place, uint64_t until)
{
    struct progress *progress = &calls->progress;

    while (progress->bin_end < until) {
        credit_in_bin(calls, place, larger(progress->clock, progress->bin_end));
        close_bin(calls);
        progress->bin_end = calls->edges[++progress->bin + 1];
    }
}

static inline void credit(struct main_calls *calls, size_t place, uint64_t until)
{
    if (UNLIKELY(until > calls->progress.bin_end)) {
        cross_bins(calls, place, until);
    }
    credit_in_bin(calls, place, until);
}

static inline void credit_user_function(struct main_calls *calls, uint64_t until)
{
    if (calls->functions.count > 0) {
        credit(calls, ((const size_t *)calls->functions.items)[calls->functions.count - 1], until);
    }
    calls->progress.clock = until;
}

static void credit_functions(struct main_calls *calls, uint64_t until)
{
    struct progress *progress = &calls->progress;

    for (; progress->region < calls->regions->count; progress->region++) {
        const struct region *region = region_list_at(calls->regions, progress->region);
        uint64_t start = windows_time_before(calls->windows, region->start);
        uint64_t end = start + (region->end - region->start);

        if (start >= until) {
            break;
        }
        credit_user_function(calls, larger(start, progress->clock));
        credit(calls, place_of_region_function(region->function),
               clamp(end, progress->clock, until));
        if (end > until) {
            return;
        }
    }
    credit_user_function(calls, until);
}

static inline void advance(struct main_calls *calls, uint64_t until)
{
    if (calls->progress.mpi_place != NO_PLACE) {
        credit(calls, calls->progress.mpi_place, until);
    } else if (calls->progress.region < calls->regions->count) {
        credit_functions(calls, until);
    } else {
        credit_user_function(calls, until);
    }
}

/* Old tracers show calls within a collective, which goes on when they end. */
static inline void take_mpi(struct progress *progress, const struct call_event *event)
{
    if (call_event_opens(event)) {
        progress->mpi_place = place_of_callee(event->callee);
        progress->mpi_places[event->kind] = progress->mpi_place;
        progress->open_kinds |= 1U << event->kind;
    } else {
        progress->open_kinds &= ~(1U << event->kind);
        progress->mpi_place = UNLIKELY(progress->open_kinds != 0)
                                  ? progress->mpi_places[__builtin_ctz(progress->open_kinds)]
                                  : NO_PLACE;
    }
}

static inline void take_user_function(struct vector *functions, const struct call_event *event)
{
    if (functions->count > 0 && (!call_event_opens(event) || functions->count == DEEPEST_NESTING)) {
        functions->count--;
    }
    if (call_event_opens(event)) {
        *(size_t *)vector_extend(functions, 1) = place_of_callee(event->callee);
    }
}

void main_calls_visit(struct main_calls *calls, const struct slice *slice)
{
    const struct call_event *event = slice->call_events->events.items;
    size_t most_numbers =
        larger(callee_count(slice->call_events), calls->regions->functions.entries.count);

    calls->events = slice->call_events;
    vector_resize(&calls->times, place_of_callee(most_numbers));
    vector_reserve(&calls->in_bin, calls->times.count);

    for (size_t left = slice->call_events->events.count; left > 0; left--, event++) {
        if (event->kind < MPI_KIND_COUNT) {
            advance(calls, event->clock);
            take_mpi(&calls->progress, event);
        } else if (event->kind == KIND_USER_FUNCTION) {
            advance(calls, event->clock);
            take_user_function(&calls->functions, event);
        }
    }

    if (slice->is_last) {
        advance(calls, calls->windows->analysed);
        close_bin(calls);
        output_post(calls->output, &calls->rows, &slice->place);
        calls->progress = (struct progress){.bin_end = calls->edges[1]};
        calls->functions.count = 0;
    }
}
