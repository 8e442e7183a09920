/* All that the analysis of one worker's ranks leaves for the waits and the replay. */
#ifndef SHARDPROF_TRACE_ANALYSES_STEP_STREAMS_H
#define SHARDPROF_TRACE_ANALYSES_STEP_STREAMS_H

#include "base/paged_array.h"
#include "trace/analyses/notices.h"
#include "trace/analyses/steps.h"
#include "trace/analyses/waits.h"

struct step_stream {
    uint32_t rank;
    bool has_collectives;
    struct packed_records steps;
    struct saved_waits message_waits;
    uint64_t compute; /* in all, up to the thread's last event */
};

/* A message with an end outside any MPI call, which the replay leaves out. Both its ranks are told.
 */
struct dropped_message {
    uint64_t message;
    uint64_t is_counted; /* by the rank that gets this notice */
};

struct probe {
    uint64_t start;
    uint64_t end;
    uint64_t message; /* that it waited for, or 0 */
    uint32_t value;
};

/* How often a rank makes one of the unscoped calls, if it does. */
struct unscoped_count {
    uint32_t rank;
    uint32_t place; /* among those calls */
    uint64_t count;
};

struct step_streams {
    struct storage *storage; /* owned, and lent to all that follows until the replay's end */
    struct spool *spool;
    struct vector streams; /* by rank */
    struct notices dropped;
    struct paged_array probes;
    struct vector unscoped_counts;
    struct waits waits;

    bool has_calls;                  /* on any first thread */
    bool has_calls_on_other_threads; /* that communicate */
};

/* `scratch` is borrowed. */
struct step_streams step_streams_make(size_t memory, const char *scratch);

/* Frees all but the storage and the flags. */
void step_streams_release(struct step_streams *streams);
void step_streams_free(struct step_streams *streams);

#endif
