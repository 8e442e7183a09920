/* An analysis is a sequential visitor of sorted records. It knows no MPI and no HDF5.
 *
 * A worker visits its ranks in order, each rank's threads in order, and each thread in slices of
 * time. To add an analysis, write one file that defines one of these and list it in walker.c.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_ANALYSIS_H
#define SHARDPROF_TRACE_ANALYSES_ANALYSIS_H

#include "base/packing.h"
#include "trace/analyses/mpi_calls.h"
#include "trace/analyses/survey.h"

/* The thread's next records, in the order of (time, lane, place in the file). */
struct slice {
    struct record_span lanes[VISITED_LANE_COUNT];
    bool is_last; /* then the lanes are empty */

    /* The slice's Running states that have a length, not clipped to the windows. */
    const struct interval *bursts;
    size_t burst_count;

    /* Each MPI call is given once, when the next one has opened or the thread has ended. */
    const struct mpi_call *calls;
    size_t call_count;
    const struct mpi_call *latest_call; /* opened but not yet given, or NULL */
    const struct call_tracker *tracker;
};

/* Adds up partial results that lie on several workers. `pack` appends the next piece of one
 * worker's, and returns whether more follow. `merge` adds one piece on the lowest worker, which
 * gets them in worker order. `finish`, if given, then runs on that worker alone.
 */
struct merger {
    bool (*pack)(void *state, struct survey *survey, struct vector *bytes);
    void (*merge)(void *state, struct survey *survey, struct unpacker *bytes);
    void (*finish)(void *state, struct survey *survey);
};

/* Only `create`, `destroy` and `visit` are required. */
struct analysis {
    void *(*create)(const struct survey *survey);
    void (*destroy)(void *state);

    void (*visit)(void *state, struct survey *survey, const struct slice *slice);
    void (*end_thread)(void *state, struct survey *survey);

    /* After this worker's last thread of a rank, and after its last rank. */
    void (*leave_rank)(void *state, struct survey *survey);
    void (*leave_run)(void *state, struct survey *survey);

    struct merger rank; /* among the owners of one rank */
    struct merger run;  /* among all workers */
};

extern const struct analysis states_analysis;
extern const struct analysis counters_analysis;
extern const struct analysis regions_analysis;
extern const struct analysis calls_analysis;
extern const struct analysis bursts_analysis;
extern const struct analysis messages_analysis;
extern const struct analysis timeline_analysis;
extern const struct analysis records_analysis;
extern const struct analysis call_steps_analysis;

#endif
