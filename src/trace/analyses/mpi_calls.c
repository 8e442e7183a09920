#include "trace/analyses/mpi_calls.h"

struct call_tracker call_tracker_make(void)
{
    return (struct call_tracker){.calls = VECTOR_OF(struct mpi_call),
                                 .early_details_time = UINT64_MAX};
}

void call_tracker_free(struct call_tracker *tracker)
{
    vector_free(&tracker->calls);
}

/* Details usually follow their call's event, but nothing promises it. */
static struct call_details *details_at(struct call_tracker *tracker, struct mpi_call *open,
                                       uint64_t time)
{
    if (open != NULL && open->start == time && !open->is_resumed) {
        return &open->details;
    }
    if (tracker->early_details_time != time) {
        tracker->early_details = (struct call_details){0};
        tracker->early_details_time = time;
    }
    return &tracker->early_details;
}

static void forget_kind(struct call_tracker *tracker, uint32_t kind)
{
    size_t kept = 0;

    for (size_t i = 0; i < tracker->depth; i++) {
        if (tracker->nested[i].kind != kind) {
            tracker->nested[kept++] = tracker->nested[i];
        }
    }
    tracker->depth = kept;
}

static inline struct mpi_call *open_piece(struct call_tracker *tracker, const struct event *opening,
                                          struct interval span, bool is_resumed)
{
    struct mpi_call *call = (struct mpi_call *)tracker->calls.items + tracker->calls.count++;

    *call = (struct mpi_call){
        .start = span.start,
        .end = span.end,
        .value = opening->value,
        .kind = opening->kind,
        .is_open = true,
        .is_resumed = is_resumed,
    };
    return call;
}

static struct mpi_call *resume_innermost(struct call_tracker *tracker, struct interval span)
{
    const struct event *opening = &tracker->nested[tracker->depth - 1];
    struct mpi_call *call = open_piece(tracker, opening, span, true);

    call->details = tracker->interrupted[opening->kind];
    return call;
}

/* Returns the call that is open afterwards, if any. */
static struct mpi_call *take_call_event(struct call_tracker *tracker, struct mpi_call *open,
                                        const struct event *event, uint64_t duration)
{
    struct interval rest = {event->time, duration};

    forget_kind(tracker, event->kind);
    if (open != NULL) {
        if (event->value == 0 && event->kind != open->kind) {
            return open;
        }
        open->end = event->time;
        open->is_open = false;
    }
    if (event->value == 0) {
        return UNLIKELY(tracker->depth > 0) ? resume_innermost(tracker, rest) : NULL;
    }
    if (UNLIKELY(open != NULL)) {
        tracker->interrupted[open->kind] = open->details;
    }

    struct mpi_call *call = open_piece(tracker, event, rest, false);
    tracker->nested[tracker->depth++] = *event;
    if (tracker->early_details_time == event->time) {
        call->details = tracker->early_details;
        tracker->early_details_time = UINT64_MAX;
    }
    return call;
}

/* Apart, so that the common events need no indirect jump. */
NEVER_INLINE void take_rare_detail(struct call_tracker *tracker, struct mpi_call *open,
                                   const struct event *event)
{
    if (event->kind == KIND_MPI_ROOT) {
        details_at(tracker, open, event->time)->is_root = event->value != 0;
    } else if (event->kind == KIND_MPI_SENT_SIZE) {
        details_at(tracker, open, event->time)->sends = event->value != 0;
    } else if (event->kind == KIND_MPI_RECEIVED_SIZE) {
        details_at(tracker, open, event->time)->receives = event->value != 0;
    } else if (event->kind == KIND_LATEST) {
        tracker->latest_event = event->time;
        tracker->has_events = true;
    }
}

void call_tracker_take(struct call_tracker *tracker, const struct event *events, size_t count,
                       uint64_t duration)
{
    struct mpi_call *open = NULL;

    vector_reserve(&tracker->calls, count + 1); /* an event opens one piece at most */
    if (tracker->calls.count > 0) {
        struct mpi_call *latest = tracker->calls.items;
        *latest = latest[tracker->calls.count - 1];
        tracker->calls.count = 1;
        open = latest->is_open ? latest : NULL;
    }
    for (const struct event *event = events; count > 0; count--, event++) {
        if (event->kind < MPI_KIND_COUNT) {
            open = take_call_event(tracker, open, event, duration);
        } else if (event->kind == KIND_CALLER) {
            details_at(tracker, open, event->time)->caller = event->value;
        } else if (event->kind == KIND_CALLER_LINE) {
            details_at(tracker, open, event->time)->caller_line = event->value;
        } else if (event->kind == KIND_MPI_COMMUNICATOR) {
            struct call_details *details = details_at(tracker, open, event->time);
            details->communicator = event->value;
            details->has_communicator = true;
        } else {
            take_rare_detail(tracker, open, event);
        }
    }
}
