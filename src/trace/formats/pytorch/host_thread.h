/* Turns the spans of a CPU thread, in the order of time, into calls that nest and into states.
 *
 * The thread is useful inside an operator, unless it is in a call of the GPU's runtime. An
 * annotation or a Python function may as well wait as work, and has a state of its own.
 */
#ifndef SHARDPROF_TRACE_FORMATS_PYTORCH_HOST_THREAD_H
#define SHARDPROF_TRACE_FORMATS_PYTORCH_HOST_THREAD_H

#include "trace/records/gpu_recorder.h"

struct host_thread {
    struct vector call_ends; /* of the open calls, the innermost last */
    uint64_t shortened_calls;

    /* The latest ends so far. */
    uint64_t any_call_end;
    uint64_t operator_end;
    uint64_t runtime_end;
    uint32_t runtime_state;

    struct state pending; /* states are known up to its end, and it may yet grow */
};

void host_thread_label(struct labels *labels);

struct host_thread host_thread_make(void);
void host_thread_free(struct host_thread *thread);

/* The state of a thread in the runtime's call of this name. It is never 0. */
uint32_t runtime_state_of(const char *name);

/* Where the records of the present round go. */
struct host_output {
    struct recorder *recorder;
    struct location location;
};

void host_thread_add_call(struct host_thread *thread, const struct host_output *output,
                          struct interval span, uint64_t value, bool is_operator);
void host_thread_add_runtime_call(struct host_thread *thread, const struct host_output *output,
                                  struct interval span, uint64_t value, uint32_t state);
void host_thread_end(struct host_thread *thread, const struct host_output *output);

#endif
