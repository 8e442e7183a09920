#include "trace/formats/otf2/activity.h"

#define NO_FUNCTION UINT32_MAX

enum {
    PARALLEL_REGION = 3 /* the value of EVENT_PARALLEL that opens one */
};

struct open_region {
    const struct region_meaning *meaning;
    enum region_class class; /* an MPI or GPU call within another is of none */
    bool forks;              /* it stands in for a fork that was not recorded */

    /* These depend on the regions around it. */
    uint32_t state;
    uint32_t function; /* the place of the innermost function, itself included */
};

struct activity activity_make(struct recorder *recorder, uint32_t rank, uint32_t thread)
{
    return (struct activity){
        .recorder = recorder,
        .location = recorder_locate(recorder, rank, thread, 0),
        .open = VECTOR_OF(struct open_region),
        .state = thread == 0 ? STATE_NOT_CREATED : STATE_IDLE,
    };
}

void activity_free(struct activity *activity)
{
    vector_free(&activity->open);
}

void activity_add_events(struct activity *activity, uint64_t time, const uint64_t *pairs,
                         size_t count)
{
    recorder_add_events(activity->recorder, &activity->location, time, pairs, pairs + 2 * count);
}

static inline void add_event(struct activity *activity, uint32_t type, uint64_t value)
{
    recorder_add_event(activity->recorder, &activity->location, activity->time, type, value);
}

static inline void add_state_until(struct activity *activity, uint64_t end, uint32_t state)
{
    if (end > activity->state_begin) {
        recorder_add_state(activity->recorder, &activity->location,
                           (struct state){activity->state_begin, end, state});
        activity->state_begin = end;
    }
}

/* Records the states up to now. A flush is written ahead of the event that caused it, and so may
 * reach past the next change of state.
 */
static void settle(struct activity *activity)
{
    if (UNLIKELY(activity->flush_end > activity->state_begin)) {
        add_state_until(activity, smaller(activity->flush_end, activity->time), STATE_IO);
    }
    add_state_until(activity, activity->time, activity->state);
}

static uint32_t current_state(const struct activity *activity)
{
    if (activity->is_off) {
        return STATE_TRACING_DISABLED;
    }
    if (activity->open.count > 0) {
        return ((const struct open_region *)activity->open.items)[activity->open.count - 1].state;
    }
    return activity->location.thread == 0 || activity->teams > 0 ? STATE_RUNNING : STATE_IDLE;
}

static void update_state(struct activity *activity)
{
    uint32_t state = current_state(activity);

    if (state != activity->state) {
        settle(activity);
        activity->state = state;
    }
}

void activity_begin(struct activity *activity)
{
    update_state(activity);
}

static void inherit(struct activity *activity, size_t place)
{
    static const struct open_region outside = {.state = STATE_RUNNING, .function = NO_FUNCTION};
    struct open_region *region = (struct open_region *)activity->open.items + place;
    const struct open_region *outer = place > 0 ? region - 1 : &outside;

    region->function = region->class == REGION_FUNCTION ? (uint32_t)place : outer->function;
    region->state = region->meaning->state != SAME_STATE ? region->meaning->state : outer->state;
    if (activity->call != NULL) {
        region->state = activity->call->state;
    }
}

/* `function` is the place of the innermost. */
NEVER_INLINE void add_callers(struct activity *activity, uint32_t function)
{
    const struct open_region *open = activity->open.items;
    uint64_t pairs[2 * (1 + CALLER_LEVELS)] = {EVENT_CALLER, open[function].meaning->value};
    uint64_t *next = pairs + 2;

    for (uint32_t level = 0; level < CALLER_LEVELS && function != NO_FUNCTION; level++) {
        *next++ = EVENT_CALLER_LINE + level;
        *next++ = open[function].meaning->value;
        function = function > 0 ? open[function - 1].function : NO_FUNCTION;
    }
    activity_add_events(activity, activity->time, pairs, (size_t)(next - pairs) / 2);
}

static void add_opening(struct activity *activity, const struct open_region *region)
{
    if (region->class != REGION_OTHER) {
        add_event(activity, region->meaning->type, region->meaning->value);
    }
    if (region->class == REGION_MPI_CALL && region->function != NO_FUNCTION) {
        add_callers(activity, region->function);
    } else if (region->class == REGION_PARALLEL) {
        add_event(activity, EVENT_OUTLINED_LINE, region->meaning->value);
    }
}

static void add_closing(struct activity *activity, const struct open_region *region)
{
    if (region->class != REGION_OTHER) {
        add_event(activity, region->meaning->type, 0);
    }
    if (region->class == REGION_PARALLEL) {
        add_event(activity, EVENT_OUTLINED_LINE, 0);
    }
}

/* This and activity_leave() are flattened, since most events are theirs. */
__attribute__((flatten)) bool activity_enter(struct activity *activity,
                                             const struct region_meaning *region)
{
    if (activity->open.count == DEEPEST_REGION) {
        return false;
    }

    struct open_region *opened = vector_extend(&activity->open, 1);
    *opened = (struct open_region){.meaning = region, .class = region->class};
    if ((region->class == REGION_MPI_CALL && activity->call != NULL) ||
        (region->class == REGION_GPU_CALL && activity->is_in_gpu_call)) {
        opened->class = REGION_OTHER;
    } else if (region->class == REGION_GPU_CALL) {
        activity->is_in_gpu_call = true;
    } else if (region->class == REGION_MPI_CALL) {
        activity->call = region;
        activity->call_start = activity->time;
    } else if (region->class == REGION_PARALLEL && activity->forks == 0 &&
               activity->location.thread == 0) {
        opened->forks = true;
        activity_fork(activity, true);
    }
    inherit(activity, activity->open.count - 1);
    update_state(activity);
    add_opening(activity, opened);
    return true;
}

/* After its event. */
static void forget_region(struct activity *activity, const struct open_region *closed)
{
    if (closed->class == REGION_MPI_CALL) {
        activity->call = NULL;
    } else if (closed->class == REGION_GPU_CALL) {
        activity->is_in_gpu_call = false;
    } else if (closed->forks) {
        activity_fork(activity, false);
    }
    activity->open.count--;
}

static void close_innermost(struct activity *activity)
{
    const struct open_region *open = activity->open.items;

    add_closing(activity, &open[activity->open.count - 1]);
    forget_region(activity, &open[activity->open.count - 1]);
}

/* Events of one class must nest. So those that were entered later are closed too, and reopened. */
NEVER_INLINE void close_outer(struct activity *activity, const struct region_meaning *region)
{
    struct open_region *open = activity->open.items;
    size_t after = activity->open.count;

    while (after > 0 && open[after - 1].meaning != region) {
        after--;
    }
    if (after == 0) {
        activity->unopened++;
        return;
    }

    struct open_region closed = open[after - 1];
    for (size_t i = activity->open.count; i >= after; i--) {
        if (open[i - 1].class == closed.class) {
            add_closing(activity, &open[i - 1]);
        }
    }
    forget_region(activity, &closed);

    for (size_t i = after - 1; i < activity->open.count; i++) {
        open[i] = open[i + 1];
        inherit(activity, i);
        if (open[i].class == closed.class && closed.class != REGION_OTHER) {
            add_opening(activity, &open[i]);
            activity->crossed++;
        }
    }
}

__attribute__((flatten)) void activity_leave(struct activity *activity,
                                             const struct region_meaning *region)
{
    const struct open_region *open = activity->open.items;

    if (UNLIKELY(activity->open.count == 0 || open[activity->open.count - 1].meaning != region)) {
        close_outer(activity, region);
    } else {
        close_innermost(activity);
    }
    update_state(activity);
}

__attribute__((noinline)) void activity_fork(struct activity *activity, bool is_fork)
{
    if (is_fork) {
        activity->forks++;
    } else if (activity->forks > 0) {
        activity->forks--;
    }
    add_event(activity, EVENT_PARALLEL, is_fork ? PARALLEL_REGION : 0);
}

void activity_team(struct activity *activity, bool begins)
{
    if (begins) {
        activity->teams++;
    } else if (activity->teams > 0) {
        activity->teams--;
    }
    update_state(activity);
}

void activity_switch(struct activity *activity, bool is_on)
{
    activity->is_off = !is_on;
    update_state(activity);
    add_event(activity, EVENT_TRACING, is_on);
}

void activity_flush(struct activity *activity, uint64_t end)
{
    settle(activity);
    activity->flush_end = end;
}

/* What is still open ends with the thread, but measurement stays off until the trace ends. */
void activity_end(struct activity *activity)
{
    while (activity->open.count > 0) {
        close_innermost(activity);
    }
    settle(activity);
    activity_add_events(activity, activity->time, (const uint64_t[]){0, 0}, 0);
    if (activity->is_off) {
        recorder_add_state(activity->recorder, &activity->location,
                           (struct state){activity->time, OPEN_END, STATE_TRACING_DISABLED});
    }
}
