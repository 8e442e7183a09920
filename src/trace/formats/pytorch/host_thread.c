#include "trace/formats/pytorch/host_thread.h"

#include "trace/records/gpu_names.h"

enum {
    STATE_BETWEEN_OPERATORS = 63, /* not Extrae's */
    DEEPEST_CALL = 1 << 12,
};

void host_thread_label(struct labels *labels)
{
    labels_set_type(labels, EVENT_USER_FUNCTION, "User function");
    labels_set_state(labels, STATE_BETWEEN_OPERATORS, "Between operators");
}

struct host_thread host_thread_make(void)
{
    return (struct host_thread){.call_ends = VECTOR_OF(uint64_t), .pending.state = STATE_IDLE};
}

void host_thread_free(struct host_thread *thread)
{
    vector_free(&thread->call_ends);
}

/* States */

uint32_t runtime_state_of(const char *name)
{
    static const uint32_t states[GPU_CALL_ROLE_COUNT] = {
        [GPU_CALL_LAUNCH] = STATE_LAUNCH,
        [GPU_CALL_SYNCHRONISE] = STATE_SYNCHRONISATION,
        [GPU_CALL_COPY] = STATE_COPY,
        [GPU_CALL_OTHER] = STATE_OTHER,
    };

    return states[gpu_call_role_of(name)];
}

/* Idle stands for the time outside all events, of which nothing is known or recorded. */
static void continue_in(struct host_thread *thread, const struct host_output *output,
                        uint32_t state, uint64_t until)
{
    struct state *pending = &thread->pending;

    if (until <= pending->end) {
        return;
    }
    if (state != pending->state) {
        if (pending->state != STATE_IDLE) {
            recorder_add_state(output->recorder, &output->location, *pending);
        }
        pending->begin = pending->end;
        pending->state = state;
    }
    pending->end = until;
}

/* No span begins before `time` any more, so each kind of call lasts until its latest end. */
static void settle_states(struct host_thread *thread, const struct host_output *output,
                          uint64_t time)
{
    continue_in(thread, output, thread->runtime_state, smaller(thread->runtime_end, time));
    continue_in(thread, output, STATE_RUNNING, smaller(thread->operator_end, time));
    continue_in(thread, output, STATE_BETWEEN_OPERATORS, smaller(thread->any_call_end, time));
    continue_in(thread, output, STATE_IDLE, time);
}

/* Calls */

static void record_call(const struct host_output *output, uint64_t time, uint64_t value)
{
    const uint64_t pair[] = {EVENT_USER_FUNCTION, value};

    recorder_add_events(output->recorder, &output->location, time, pair, pair + COUNT_OF(pair));
}

/* Ends the open calls that do not hold the span, and returns when the span must end to lie in the
 * others. Of two calls that cross, the one is shortened that loses less.
 */
static uint64_t make_room(struct host_thread *thread, const struct host_output *output,
                          struct interval span)
{
    for (struct vector *ends = &thread->call_ends; ends->count > 0; ends->count--) {
        uint64_t end = *(uint64_t *)vector_last(ends);

        if (end > span.start) {
            uint64_t overhang = span.end - smaller(span.end, end);

            if (overhang < end - span.start && ends->count < DEEPEST_CALL) {
                thread->shortened_calls += overhang > 0;
                return span.end - overhang;
            }
            thread->shortened_calls++;
        }
        record_call(output, smaller(end, span.start), 0);
    }
    return span.end;
}

void host_thread_add_call(struct host_thread *thread, const struct host_output *output,
                          struct interval span, uint64_t value, bool is_operator)
{
    settle_states(thread, output, span.start);
    thread->any_call_end = larger(thread->any_call_end, span.end);
    thread->operator_end = larger(thread->operator_end, is_operator ? span.end : 0);

    uint64_t end = make_room(thread, output, span);
    *(uint64_t *)vector_extend(&thread->call_ends, 1) = end;
    record_call(output, span.start, value);
}

void host_thread_add_runtime_call(struct host_thread *thread, const struct host_output *output,
                                  struct interval span, uint64_t value, uint32_t state)
{
    settle_states(thread, output, span.start);
    if (span.start >= thread->runtime_end) {
        thread->runtime_state = state;
    }
    thread->runtime_end = larger(thread->runtime_end, span.end);
    recorder_add_gpu_call(output->recorder, &output->location, span, value);
}

void host_thread_end(struct host_thread *thread, const struct host_output *output)
{
    settle_states(thread, output, UINT64_MAX);
    make_room(thread, output, (struct interval){UINT64_MAX, UINT64_MAX});
}
