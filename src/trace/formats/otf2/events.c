#include "trace/formats/otf2/events.h"

#include "base/memory.h"
#include "trace/formats/otf2/callbacks.h"

void events_begin_thread(struct thread_events *events, struct archive_meanings *meanings,
                         struct activity activity, uint64_t clock_shift, bool is_stream)
{
    events_free(events);
    *events = (struct thread_events){
        .meanings = meanings,
        .clock_shift = clock_shift,
        .is_stream = is_stream,
        .activity = activity,
        .messages = messages_make(&events->activity, &meanings->communicators),
    };
    counters_restart(&meanings->counters);
}

void events_end_thread(struct thread_events *events, const char *path, struct warnings *warnings)
{
    const struct location *location = &events->activity.location;
    uint64_t order = (uint64_t)location->rank << 32 | location->thread;
    const struct warning repairs[] = {
        {"unopened_call", "a region is left without being entered, and is ignored", path, order,
         events->activity.unopened},
        {"crossed_calls", "a region is left before one within it, which then counts as two calls",
         path, order, events->activity.crossed},
        {"message_without_partner",
         "a send or a receive names no rank of the trace, and is ignored", path, order,
         events->messages.without_partner},
        {"receive_without_request",
         "a receive ends that its thread did not begin, and is taken as posted at its end", path,
         order, events->messages.without_request},
        {"falling_counter", "a counter's running total falls, and that reading counts as 0", path,
         order, events->fallen_totals},
    };

    if (events->has_begun && !events->is_stream) {
        messages_settle(&events->messages, UINT64_MAX);
        activity_end(&events->activity);
    }
    for (size_t i = 0; i < COUNT_OF(repairs); i++) {
        warnings_add(warnings, repairs[i]);
    }
}

void events_free(struct thread_events *events)
{
    activity_free(&events->activity);
    messages_free(&events->messages);
}

static uint64_t time_of(const struct thread_events *events, uint64_t ticks)
{
    const struct definitions *definitions = events->meanings->definitions;
    uint64_t since_start = ticks - smaller(ticks, definitions->first_tick);

    return saturating_add(definitions_nanoseconds(definitions, since_start), events->clock_shift);
}

bool events_advance(struct thread_events *events, uint64_t ticks)
{
    if (ticks == events->latest_ticks && events->has_begun) {
        return true;
    }
    if (UNLIKELY(ticks < events->latest_ticks)) {
        events->fault = "time goes backwards, so the file is damaged";
        return false;
    }
    events->latest_ticks = ticks;
    events->activity.time = time_of(events, ticks);
    if (UNLIKELY(events->activity.time > INT64_MAX)) {
        events->fault = "the time is too large: the limit is 2^63 ns";
        return false;
    }
    if (UNLIKELY(!events->has_begun)) {
        events->has_begun = true;
        if (!events->is_stream) {
            activity_begin(&events->activity);
        }
    }
    return true;
}

OTF2_CallbackCode events_outcome(const struct thread_events *events)
{
    return events->fault == NULL ? OTF2_CALLBACK_SUCCESS : OTF2_CALLBACK_INTERRUPT;
}

const struct region_meaning *events_find_region(struct thread_events *events, uint32_t id)
{
    const struct region_meaning *region = find_by_id(&events->meanings->regions, id);

    if (region == NULL) {
        events->fault = "it names a region that is not defined";
    }
    return region;
}

static uint32_t region_of_context(const struct thread_events *events, uint32_t id)
{
    const struct context_definition *context =
        find_by_id(&events->meanings->definitions->contexts, id);

    return context != NULL ? context->region : OTF2_UNDEFINED_REGION;
}

static OTF2_CallbackCode take_enter(EVENT_PARAMETERS, OTF2_RegionRef id)
{
    struct thread_events *events = context;
    const struct region_meaning *region = events_find_region(events, id);

    if (region == NULL || !events_advance(events, ticks)) {
        return events_outcome(events);
    }
    if (region->class == REGION_MPI_CALL && events->messages.received.count > 0) {
        messages_settle(&events->messages, events->activity.time);
    }
    if (!activity_enter(&events->activity, region)) {
        events->fault = "more than 65536 regions are open, which is the limit";
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_leave(EVENT_PARAMETERS, OTF2_RegionRef id)
{
    struct thread_events *events = context;
    const struct region_meaning *region = events_find_region(events, id);

    if (region != NULL && events_advance(events, ticks)) {
        activity_leave(&events->activity, region);
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_context_enter(EVENT_PARAMETERS, OTF2_CallingContextRef id,
                                            uint32_t unwound MAYBE_UNUSED)
{
    return take_enter(location, ticks, position, context, attributes,
                      region_of_context(context, id));
}

static OTF2_CallbackCode take_context_leave(EVENT_PARAMETERS, OTF2_CallingContextRef id)
{
    return take_leave(location, ticks, position, context, attributes,
                      region_of_context(context, id));
}

static OTF2_CallbackCode take_sample(EVENT_PARAMETERS, OTF2_CallingContextRef id,
                                     uint32_t unwound MAYBE_UNUSED,
                                     OTF2_InterruptGeneratorRef source MAYBE_UNUSED)
{
    struct thread_events *events = context;
    const struct region_meaning *region = events_find_region(events, region_of_context(events, id));

    if (region != NULL && events_advance(events, ticks) && region->class != REGION_MPI_CALL) {
        activity_add_events(&events->activity, events->activity.time,
                            (const uint64_t[]){EVENT_SAMPLE, region->value}, 1);
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_send(EVENT_PARAMETERS, uint32_t partner, OTF2_CommRef communicator,
                                   uint32_t tag, uint64_t size)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        messages_send(&events->messages, (struct envelope){partner, communicator, tag, size});
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_immediate_send(EVENT_PARAMETERS, uint32_t partner,
                                             OTF2_CommRef communicator, uint32_t tag, uint64_t size,
                                             uint64_t request MAYBE_UNUSED)
{
    return take_send(location, ticks, position, context, attributes, partner, communicator, tag,
                     size);
}

static OTF2_CallbackCode take_receive(EVENT_PARAMETERS, uint32_t partner, OTF2_CommRef communicator,
                                      uint32_t tag, uint64_t size)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        messages_receive(&events->messages, (struct envelope){partner, communicator, tag, size});
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_request(EVENT_PARAMETERS, uint64_t request)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        messages_begin_request(&events->messages, request);
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_cancellation(EVENT_PARAMETERS, uint64_t request)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        messages_cancel_request(&events->messages, request);
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_immediate_receive(EVENT_PARAMETERS, uint32_t partner,
                                                OTF2_CommRef communicator, uint32_t tag,
                                                uint64_t size, uint64_t request)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        messages_end_receive(&events->messages, request,
                             (struct envelope){partner, communicator, tag, size});
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_collective(EVENT_PARAMETERS, OTF2_CollectiveOp operation MAYBE_UNUSED,
                                         OTF2_CommRef communicator, uint32_t root,
                                         uint64_t sent MAYBE_UNUSED, uint64_t received MAYBE_UNUSED)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        messages_collective(&events->messages, communicator, root);
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_immediate_collective(EVENT_PARAMETERS,
                                                   OTF2_CollectiveOp operation MAYBE_UNUSED,
                                                   OTF2_CommRef communicator, uint32_t root,
                                                   uint64_t sent MAYBE_UNUSED,
                                                   uint64_t received MAYBE_UNUSED, uint64_t request)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        messages_end_collective(&events->messages, request, communicator, root);
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_fork(EVENT_PARAMETERS, OTF2_Paradigm model MAYBE_UNUSED,
                                   uint32_t threads MAYBE_UNUSED)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        activity_fork(&events->activity, true);
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_join(EVENT_PARAMETERS, OTF2_Paradigm model MAYBE_UNUSED)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        activity_fork(&events->activity, false);
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_team_begin(EVENT_PARAMETERS, OTF2_CommRef team MAYBE_UNUSED)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        activity_team(&events->activity, true);
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_team_end(EVENT_PARAMETERS, OTF2_CommRef team MAYBE_UNUSED)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        activity_team(&events->activity, false);
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_metrics(EVENT_PARAMETERS, OTF2_MetricRef id, uint8_t count,
                                      const OTF2_Type *types MAYBE_UNUSED,
                                      const OTF2_MetricValue *values)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        events->fallen_totals +=
            counters_take(&events->meanings->counters, &events->activity, id, values, count);
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_switch(EVENT_PARAMETERS, OTF2_MeasurementMode mode)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        activity_switch(&events->activity, mode == OTF2_MEASUREMENT_ON);
    }
    return events_outcome(events);
}

static OTF2_CallbackCode take_flush(EVENT_PARAMETERS, OTF2_TimeStamp stop)
{
    struct thread_events *events = context;

    if (events_advance(events, ticks)) {
        activity_flush(&events->activity, time_of(events, stop));
    }
    return events_outcome(events);
}

/* These can be the first or the last event of a thread, and only show that it exists. */
static OTF2_CallbackCode take_program_end(EVENT_PARAMETERS, int64_t status MAYBE_UNUSED)
{
    events_advance(context, ticks);
    return events_outcome(context);
}

static OTF2_CallbackCode take_program_begin(EVENT_PARAMETERS, OTF2_StringRef name MAYBE_UNUSED,
                                            uint32_t count MAYBE_UNUSED,
                                            const OTF2_StringRef *arguments MAYBE_UNUSED)
{
    events_advance(context, ticks);
    return events_outcome(context);
}

static OTF2_CallbackCode take_thread_mark(EVENT_PARAMETERS, OTF2_CommRef contingent MAYBE_UNUSED,
                                          uint64_t number MAYBE_UNUSED)
{
    events_advance(context, ticks);
    return events_outcome(context);
}

static OTF2_CallbackCode take_window(EVENT_PARAMETERS, OTF2_RmaWinRef window MAYBE_UNUSED)
{
    events_advance(context, ticks);
    return events_outcome(context);
}

OTF2_EvtReaderCallbacks *events_callbacks(void)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();

    if (callbacks == NULL) {
        out_of_memory();
    }
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, take_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, take_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextEnterCallback(callbacks, take_context_enter);
    OTF2_EvtReaderCallbacks_SetCallingContextLeaveCallback(callbacks, take_context_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextSampleCallback(callbacks, take_sample);
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(callbacks, take_send);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(callbacks, take_immediate_send);
    OTF2_EvtReaderCallbacks_SetMpiRecvCallback(callbacks, take_receive);
    OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(callbacks, take_request);
    OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(callbacks, take_immediate_receive);
    OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(callbacks, take_cancellation);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(callbacks, take_collective);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(callbacks, take_request);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(callbacks,
                                                                     take_immediate_collective);
    OTF2_EvtReaderCallbacks_SetThreadForkCallback(callbacks, take_fork);
    OTF2_EvtReaderCallbacks_SetThreadJoinCallback(callbacks, take_join);
    OTF2_EvtReaderCallbacks_SetThreadTeamBeginCallback(callbacks, take_team_begin);
    OTF2_EvtReaderCallbacks_SetThreadTeamEndCallback(callbacks, take_team_end);
    OTF2_EvtReaderCallbacks_SetThreadBeginCallback(callbacks, take_thread_mark);
    OTF2_EvtReaderCallbacks_SetThreadEndCallback(callbacks, take_thread_mark);
    OTF2_EvtReaderCallbacks_SetMetricCallback(callbacks, take_metrics);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(callbacks, take_switch);
    OTF2_EvtReaderCallbacks_SetBufferFlushCallback(callbacks, take_flush);
    OTF2_EvtReaderCallbacks_SetProgramBeginCallback(callbacks, take_program_begin);
    OTF2_EvtReaderCallbacks_SetProgramEndCallback(callbacks, take_program_end);
    OTF2_EvtReaderCallbacks_SetRmaWinCreateCallback(callbacks, take_window);
    OTF2_EvtReaderCallbacks_SetRmaWinDestroyCallback(callbacks, take_window);
    return callbacks;
}
