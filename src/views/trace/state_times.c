#include "views/trace/state_times.h"

#include <math.h>

#include "base/integers.h"
#include "trace/records/events.h"

/* The states that Extrae sets in MPI calls: first those of MPI alone, and then those that it shares
 * with other code, from the likeliest.
 */
static const uint8_t mpi_states[] = {3, 4, 6, 8, 10, 11, 13, 16, 20, 21, 22, 25, 15, 5, 12, 9};

struct scan {
    struct state_times *times;
    const struct thread_row *threads;
    size_t count;
    double analysed_ns;
    struct arena *texts;

    size_t busiest;
    size_t critical;

    size_t next; /* the thread whose states are being added */
    double recorded[STATE_SLOTS];
    double late_ns; /* of its rank */
    bool rank_has_states;
};

static const struct thread_row *first_of_rank(const struct scan *scan, size_t index)
{
    size_t first = index - smaller(index, (size_t)scan->threads[index].thread);

    /* Streams, which are not among the threads, may have numbers between theirs. */
    while (scan->threads[first].rank != scan->threads[index].rank) {
        first++;
    }
    return &scan->threads[first];
}

static void choose_threads(struct scan *scan)
{
    for (size_t i = 0; i < scan->count; i++) {
        int64_t useful_ns = scan->threads[i].useful_ns;
        int order =
            THREE_WAY(first_of_rank(scan, i)->mpi_ns, first_of_rank(scan, scan->critical)->mpi_ns);

        if (useful_ns > scan->threads[scan->busiest].useful_ns) {
            scan->busiest = i;
        }
        if (order < 0 || (order == 0 && useful_ns > scan->threads[scan->critical].useful_ns)) {
            scan->critical = i;
        }
    }
}

/* Takes up to `wanted_ns` out of `*time_ns`, and returns what is still wanted. */
static double take(double *time_ns, double wanted_ns)
{
    double taken_ns = fmin(*time_ns, wanted_ns);

    *time_ns -= taken_ns;
    return wanted_ns - taken_ns;
}

/* A rank's other threads idle while its first is in MPI, which is MPI's loss too. */
static struct thread_times split_time(const struct scan *scan)
{
    const struct thread_row *thread = &scan->threads[scan->next];
    double rank_mpi_ns = fmax((double)first_of_rank(scan, scan->next)->mpi_ns, 0);
    double mpi_ns = fmax((double)thread->mpi_ns, 0);
    double unrecorded_ns = scan->analysed_ns;
    struct thread_times times = {.useful_ns = (double)thread->useful_ns,
                                 .outside_mpi_ns = scan->analysed_ns - rank_mpi_ns};
    double *state_ns = times.state_ns;

    for (size_t state = 0; state < STATE_SLOTS; state++) {
        state_ns[state] = scan->recorded[state];
        unrecorded_ns -= state != STATE_RUNNING ? state_ns[state] : times.useful_ns;
    }
    state_ns[STATE_RUNNING] = 0;
    state_ns[STATE_IDLE] += fmax(unrecorded_ns, 0) + state_ns[STATE_NOT_CREATED];
    state_ns[STATE_NOT_CREATED] = scan->late_ns - take(&state_ns[STATE_IDLE], scan->late_ns);

    double idle_in_mpi_ns = fmax(rank_mpi_ns - mpi_ns, 0);
    for (size_t i = 0; i < COUNT_OF(mpi_states); i++) {
        mpi_ns = take(&state_ns[mpi_states[i]], mpi_ns);
    }
    for (size_t state = STATE_SLOTS - 1; state > STATE_NOT_CREATED; state--) {
        mpi_ns = state != STATE_TRACING_DISABLED ? take(&state_ns[state], mpi_ns) : mpi_ns;
    }
    take(&state_ns[STATE_IDLE], mpi_ns + idle_in_mpi_ns);
    return times;
}

static void end_thread(struct scan *scan)
{
    const struct thread_row *thread = &scan->threads[scan->next];
    struct thread_times *mean = &scan->times->mean;

    if (thread->thread == 0) {
        scan->late_ns = scan->recorded[STATE_NOT_CREATED];
        scan->times->launch_ns = fmax(scan->times->launch_ns, scan->late_ns);
    }

    struct thread_times times = split_time(scan);
    mean->useful_ns += times.useful_ns / (double)scan->count;
    mean->outside_mpi_ns += times.outside_mpi_ns / (double)scan->count;
    for (size_t state = 0; state < STATE_SLOTS; state++) {
        mean->state_ns[state] += times.state_ns[state] / (double)scan->count;
    }
    if (scan->next == scan->busiest) {
        scan->times->busiest = times;
    }
    if (scan->next == scan->critical) {
        scan->times->critical = times;
    }

    scan->rank_has_states |= thread->useful_ns != 0;
    if (++scan->next == scan->count || thread[1].rank != thread->rank) {
        scan->times->silent_ranks += !scan->rank_has_states;
        scan->rank_has_states = false;
    }
    memset(scan->recorded, 0, sizeof scan->recorded);
}

static int compare_with_next(const struct scan *scan, const struct state_row *row)
{
    if (scan->next == scan->count) {
        return -1;
    }

    const struct thread_row *thread = &scan->threads[scan->next];
    return row->rank != thread->rank ? THREE_WAY(row->rank, thread->rank)
                                     : THREE_WAY(row->thread, thread->thread);
}

/* A state without a label has its number for a name. */
static bool is_label(const char *name)
{
    return name[strspn(name, "0123456789")] != '\0';
}

static bool add_states(void *context, const struct table *piece, struct error *error)
{
    struct scan *scan = context;

    (void)error;
    for (size_t i = 0; i < piece->rows.count; i++) {
        const struct state_row *row = vector_at(&piece->rows, i);
        size_t state = smaller((uint64_t)row->state, RARE_STATES);

        while (compare_with_next(scan, row) > 0) {
            end_thread(scan);
        }
        if (compare_with_next(scan, row) == 0) {
            scan->recorded[state] += fmax((double)row->total_ns, 0);
            scan->rank_has_states = true;
        }
        if (scan->times->names[state] == NULL && is_label(row->name)) {
            scan->times->names[state] = arena_duplicate(scan->texts, row->name);
        }
    }
    return true;
}

bool state_times_load(struct state_times *times, const struct result *result,
                      const struct table *threads, double analysed_ns, struct arena *texts,
                      struct error *error)
{
    struct scan scan = {
        .times = times,
        .threads = threads->rows.items,
        .count = threads->rows.count,
        .analysed_ns = analysed_ns,
        .texts = texts,
    };

    *times = (struct state_times){0};
    choose_threads(&scan);
    if (!result_scan(result, &states_table, NO_RANK, add_states, &scan, error)) {
        return false;
    }
    while (scan.next < scan.count) {
        end_thread(&scan);
    }
    return true;
}

bool state_is_of_openmp(size_t state)
{
    return state == STATE_IDLE || state == STATE_SYNCHRONISATION || state == STATE_FORK_JOIN;
}

const char *describe_state(const struct state_times *times, size_t state, struct arena *texts)
{
    static const char *const usual_names[STATE_SLOTS] = {
        [3] = "Waiting a message",
        [STATE_SYNCHRONISATION] = "Synchronization",
        [STATE_FORK_JOIN] = "Scheduling and Fork/Join",
        [9] = "Blocked",
        [STATE_IO] = "I/O",
        [STATE_TRACING_DISABLED] = "Tracing Disabled",
    };
    const char *name = times->names[state] != NULL ? times->names[state] : usual_names[state];

    if (state == STATE_IDLE) {
        return "idle or in no recorded state";
    }
    if (state == RARE_STATES) {
        return arena_format(texts, "in the states from %d on", RARE_STATES);
    }
    return arena_format(texts, "in state %zu%s%s", state, name != NULL ? ", " : "",
                        name != NULL ? name : "");
}
