/* Where the time went that is neither useful nor in MPI, by state. */
#ifndef SHARDPROF_VIEWS_TRACE_STATE_TIMES_H
#define SHARDPROF_VIEWS_TRACE_STATE_TIMES_H

#include "store/result.h"
#include "tables/trace_tables.h"

/* States are kept under their numbers, with two exceptions. Time in no state is idle time, and so
 * is that of a thread which its rank has not yet started: "not created" is left for late ranks.
 */
enum {
    RARE_STATES = 63, /* stands for every state from here on */
    STATE_SLOTS,
};

struct thread_times {
    double useful_ns;
    double outside_mpi_ns;
    double state_ns[STATE_SLOTS];
};

struct state_times {
    struct thread_times mean;
    struct thread_times busiest; /* the thread with the most useful time */

    /* The busiest thread of the rank with the least MPI time, for which the others wait. */
    struct thread_times critical;

    const char *names[STATE_SLOTS]; /* NULL where the trace has no label */
    double launch_ns;               /* the most time for which a rank is not yet created */
    size_t silent_ranks;            /* with no state at all */
};

/* `threads` are those of one application, by rank and thread. Names are kept in `texts`. */
MUST_CHECK bool state_times_load(struct state_times *times, const struct result *result,
                                 const struct table *threads, double analysed_ns,
                                 struct arena *texts, struct error *error);

/* Whether threads are in it between and within OpenMP regions, as they wait for work. */
bool state_is_of_openmp(size_t state);

/* What follows "time": "in state 12, I/O". */
const char *describe_state(const struct state_times *times, size_t state, struct arena *texts);

#endif
