/* An analysis is a sequential visitor of sorted records. It knows no MPI and no HDF5.
 *
 * A worker visits its ranks in order, each rank's threads in order, and each thread in slices of
 * time. To add an analysis, write one file that defines one of these and list it in walker.c.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_ANALYSIS_H
#define SHARDPROF_TRACE_ANALYSES_ANALYSIS_H

#include "base/packing.h"
#include "trace/analyses/call_events.h"
#include "trace/analyses/devices.h"
#include "trace/analyses/extent.h"
#include "trace/analyses/mpi_calls.h"
#include "trace/analyses/output.h"
#include "trace/analyses/plain_stretches.h"
#include "trace/analyses/region_list.h"
#include "trace/analyses/step_streams.h"
#include "trace/analyses/totals.h"
#include "trace/records/phases.h"
#include "trace/records/trace.h"

/* What an analysis may ask for when it is created. It keeps what it reads, and all outlives it. */
struct analysis_setup {
    const struct trace *trace;
    const struct windows *windows;
    uint32_t application; /* that the tables of the whole trace are for */
    size_t bins;
    uint64_t eager_limit;
    struct phases *phases;           /* to which the analyses add their sums */
    struct devices *devices;         /* likewise */
    struct region_list *regions;     /* always those of the rank that is being visited */
    uint32_t by_event;               /* the type of --by-event, or 0 */
    struct region_list *event_spans; /* in which each of its values holds on that rank */

    struct analysis_output output;
    struct step_streams *steps; /* NULL without the replay */
    struct extent *extent;      /* filled in on worker 0 */
};

/* The thread's next records, in the order of (time, lane, place in the file). */
struct slice {
    struct place place;
    struct record_span lanes[VISITED_LANE_COUNT];
    bool is_last; /* then the lanes are empty */

    /* The slice's Running states that have a length, not clipped to the windows. Only a CPU
     * thread has any.
     */
    const struct interval *bursts;
    size_t burst_count;
    const struct plain_stretch *plain_stretches; /* NULL if the thread has no readings */

    /* Each MPI call is given once, when the next one has opened or the thread has ended. */
    const struct mpi_call *calls;
    size_t call_count;
    const struct mpi_call *latest_call; /* opened but not yet given, or NULL */
    const struct call_tracker *tracker;

    const struct call_events *call_events;
};

/* The rows that several analyses fill in, each its own columns, once a thread has ended. */
struct thread_summary {
    struct thread_row row;
    struct thread_function_row *functions; /* in the order of the region list's functions */
};

/* Adds up partial results that lie on several workers. `pack` appends the next piece of one
 * worker's, and returns whether more follow. `merge` adds one piece on the lowest worker, which
 * gets them in worker order.
 */
struct merger {
    bool (*pack)(void *state, struct vector *bytes);
    void (*merge)(void *state, struct unpacker *bytes);
};

/* In the order of the calls. Only `create`, `visit` and `destroy` are required. */
struct analysis {
    void *(*create)(const struct analysis_setup *setup);

    void (*begin_thread)(void *state, const struct place *place);
    void (*visit)(void *state, const struct slice *slice);
    void (*end_thread)(void *state, const struct place *place, struct thread_summary *summary);

    /* After this worker's last thread of a rank. The owners of the rank then merge their parts, and
     * the first of them finishes it.
     */
    void (*leave_rank)(void *state, const struct place *place);
    struct merger rank;
    void (*finish_rank)(void *state, const struct place *place);

    /* The same after this worker's last rank, among all workers. */
    void (*leave_trace)(void *state);
    struct merger trace;
    void (*finish_trace)(void *state);

    void (*destroy)(void *state);
};

/* Of the analysed application: those that have threads. */
static inline uint32_t analysed_rank_count(const struct analysis_setup *setup)
{
    return header_application(&setup->trace->header, setup->application)->live_rank_count;
}

extern const struct analysis states_analysis;
extern const struct analysis counters_analysis;
extern const struct analysis regions_analysis;
extern const struct analysis calls_analysis;
extern const struct analysis bursts_analysis;
extern const struct analysis function_counters_analysis;
extern const struct analysis labelled_events_analysis;
extern const struct analysis event_efficiency_analysis;
extern const struct analysis messages_analysis;
extern const struct analysis timeline_analysis;
extern const struct analysis phase_times_analysis;
extern const struct analysis records_analysis;
extern const struct analysis call_steps_analysis;
extern const struct analysis extent_analysis;
extern const struct analysis kernels_analysis;
extern const struct analysis copies_analysis;
extern const struct analysis gpu_calls_analysis;

#endif
