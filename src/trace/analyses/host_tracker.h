/* Cuts a CPU thread's time into pieces: in MPI, in a GPU's runtime, or in neither.
 *
 * A runtime call within an MPI call is MPI's time. Of OpenACC's calls and the CUDA calls that they
 * make, the innermost counts.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_HOST_TRACKER_H
#define SHARDPROF_TRACE_ANALYSES_HOST_TRACKER_H

#include "trace/analyses/gpu_kinds.h"
#include "trace/records/windows.h"

struct host_piece {
    struct interval span;
    struct event call; /* that opened it; its value is 0 outside all calls */
};

/* Zeroed, it is at the start of a thread. */
struct host_tracker {
    uint64_t time;
    struct event latest[TYPED_KIND_COUNT];
    bool has_length; /* the open CUDA call has, and ends at `call_end` */
    uint64_t call_end;
};

static inline bool host_tracker_wants(const struct event *event)
{
    return event->kind < MPI_KIND_COUNT || kind_is_runtime_call(event->kind) ||
           event->kind == KIND_GPU_LENGTH;
}

/* Gives the next piece before `time`, or returns false if it is there. */
bool host_tracker_advance(struct host_tracker *tracker, uint64_t time, struct host_piece *piece);

/* Takes a wanted event, to whose time it has advanced. Returns whether a runtime call begins. */
bool host_tracker_take(struct host_tracker *tracker, const struct event *event);

#endif
