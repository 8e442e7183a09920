/* The states of a CPU thread in a GPU trace that has none, as nsys2prv writes it.
 *
 * The thread is Running from the trace's start to its end, whenever it is in no call of MPI or of
 * the GPU's runtime. In a call it has the state that Extrae would give it.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_DERIVED_STATES_H
#define SHARDPROF_TRACE_ANALYSES_DERIVED_STATES_H

#include "trace/analyses/host_tracker.h"
#include "trace/sort/cursor.h"

/* Reads the thread's events ahead of the analyses, and stands in for the cursor of its states. */
struct derived_states {
    struct cursor events;
    struct host_tracker tracker;
    struct gpu_label_cache label_cache;
    struct vector ready;
};

/* For the shard's selected thread. Destroying accepts NULL. */
struct derived_states *derived_states_create(const struct trace *trace, struct shard *shard,
                                             size_t buffer_budget) NEVER_NULL;
void derived_states_destroy(struct derived_states *states);

/* As cursor_next(). */
struct record_span derived_states_next(struct derived_states *states);

/* Whether the selected thread is one of the program's: it calls the runtime, or is the first of its
 * rank and calls MPI. Any other would count as computing all the time.
 */
bool thread_takes_part(struct shard *shard, bool is_first, size_t buffer_budget);

#endif
