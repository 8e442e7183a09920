#include "trace/formats/otf2/stream_events.h"

#include "base/memory.h"
#include "trace/formats/otf2/callbacks.h"
#include "trace/records/gpu_recorder.h"

enum {
    HOST_IN_WINDOW = 0 /* the rank of the process's own memory */
};

static void end_region(struct thread_events *events)
{
    struct activity *activity = &events->activity;
    const struct region_meaning *region = events->stream.region;
    struct interval span = {events->stream.region_start, activity->time};

    if (region->on_stream == STREAM_COPY) {
        recorder_add_copy(activity->recorder, &activity->location, span, COPY_VALUE_UNKNOWN, 0);
    } else {
        recorder_add_kernel(activity->recorder, &activity->location, span, region->value,
                            region->on_stream == STREAM_COMMUNICATION);
    }
    events->stream.region = NULL;
}

static void end_copy(struct thread_events *events)
{
    struct activity *activity = &events->activity;
    struct open_stream_work *work = &events->stream;

    if (work->copy != 0) {
        recorder_add_copy(activity->recorder, &activity->location,
                          (struct interval){work->copy_start, activity->time}, work->copy,
                          work->bytes);
    }
    work->copy = 0;
}

void stream_events_end(struct thread_events *events)
{
    if (events->stream.region != NULL) {
        end_region(events);
    }
    end_copy(events);
}

/* A stream does one thing at a time, so of regions that nest the outermost counts. */
static OTF2_CallbackCode take_enter(EVENT_PARAMETERS, OTF2_RegionRef id)
{
    struct thread_events *events = context;
    const struct region_meaning *region = events_find_region(events, id);

    if (region != NULL && events_advance(events, ticks) && region->on_stream != STREAM_IDLE &&
        events->stream.region == NULL) {
        events->stream.region = region;
        events->stream.region_start = events->activity.time;
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_leave(EVENT_PARAMETERS, OTF2_RegionRef id)
{
    struct thread_events *events = context;
    const struct region_meaning *region = events_find_region(events, id);

    if (region != NULL && events_advance(events, ticks) && region == events->stream.region) {
        end_region(events);
    }
    return events_outcome(events);
}

static OTF2_CallbackCode begin_copy(struct thread_events *events, uint64_t ticks,
                                    enum copy_value value, uint64_t bytes)
{
    if (events_advance(events, ticks)) {
        end_copy(events);
        events->stream.copy = value;
        events->stream.copy_start = events->activity.time;
        events->stream.bytes = bytes;
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_get(EVENT_PARAMETERS, OTF2_RmaWinRef window MAYBE_UNUSED,
                                  uint32_t remote, uint64_t bytes, uint64_t match MAYBE_UNUSED)
{
    return begin_copy(context, ticks,
                      remote == HOST_IN_WINDOW ? COPY_VALUE_TO_DEVICE : COPY_VALUE_UNKNOWN, bytes);
}

static OTF2_CallbackCode take_put(EVENT_PARAMETERS, OTF2_RmaWinRef window MAYBE_UNUSED,
                                  uint32_t remote, uint64_t bytes, uint64_t match MAYBE_UNUSED)
{
    return begin_copy(context, ticks,
                      remote == HOST_IN_WINDOW ? COPY_VALUE_TO_HOST : COPY_VALUE_UNKNOWN, bytes);
}

static OTF2_CallbackCode take_completion(EVENT_PARAMETERS, OTF2_RmaWinRef window MAYBE_UNUSED,
                                         uint64_t match MAYBE_UNUSED)
{
    if (events_advance(context, ticks)) {
        end_copy(context);
    }
    return events_outcome(context);
}

OTF2_EvtReaderCallbacks *stream_events_callbacks(void)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();

    if (callbacks == NULL) {
        out_of_memory();
    }
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, take_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, take_leave);
    OTF2_EvtReaderCallbacks_SetRmaGetCallback(callbacks, take_get);
    OTF2_EvtReaderCallbacks_SetRmaPutCallback(callbacks, take_put);
    OTF2_EvtReaderCallbacks_SetRmaOpCompleteBlockingCallback(callbacks, take_completion);
    OTF2_EvtReaderCallbacks_SetRmaOpCompleteNonBlockingCallback(callbacks, take_completion);
    return callbacks;
}
