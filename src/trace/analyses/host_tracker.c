#include "trace/analyses/host_tracker.h"

static struct event innermost(const struct host_tracker *tracker, uint32_t first, uint32_t last)
{
    struct event call = {0};

    for (uint32_t kind = first; kind <= last; kind++) {
        const struct event *opened = &tracker->latest[kind];

        if (opened->value != 0 && (call.value == 0 || opened->time > call.time)) {
            call = *opened;
        }
    }
    return call;
}

static void end_call_if_due(struct host_tracker *tracker)
{
    if (tracker->has_length && tracker->call_end <= tracker->time) {
        tracker->latest[KIND_CUDA_CALL].value = 0;
        tracker->has_length = false;
    }
}

bool host_tracker_advance(struct host_tracker *tracker, uint64_t time, struct host_piece *piece)
{
    if (tracker->time >= time) {
        return false;
    }

    uint64_t end = tracker->has_length ? smaller(tracker->call_end, time) : time;
    piece->span = (struct interval){tracker->time, end};
    piece->call = innermost(tracker, KIND_MPI_POINT_TO_POINT, KIND_MPI_IO);
    if (piece->call.value == 0) {
        piece->call = innermost(tracker, KIND_CUDA_CALL, KIND_OPENACC_LAUNCH);
    }
    tracker->time = end;
    end_call_if_due(tracker);
    return true;
}

bool host_tracker_take(struct host_tracker *tracker, const struct event *event)
{
    if (event->kind == KIND_GPU_LENGTH) {
        tracker->call_end = larger(tracker->call_end, saturating_add(event->time, event->value));
        tracker->has_length = true;
        end_call_if_due(tracker);
        return false;
    }
    if (event->kind == KIND_CUDA_CALL && tracker->has_length) {
        return false;
    }
    tracker->latest[event->kind] = *event;
    return kind_is_runtime_call(event->kind) && event->value != 0;
}
