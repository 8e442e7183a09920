/* Turns what one thread enters and leaves into its states and the events of its calls.
 *
 * OTF2 has no states. A rank's first thread is active from its first event to its last, and any
 * other while it is in a team or a region. An active thread is Running, unless the regions that it
 * is in say otherwise, measurement is off, or its buffer is being flushed.
 */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_ACTIVITY_H
#define SHARDPROF_TRACE_FORMATS_OTF2_ACTIVITY_H

#include "trace/formats/otf2/regions.h"
#include "trace/records/recorder.h"

enum {
    DEEPEST_REGION = 1 << 16
};

struct activity {
    struct recorder *recorder; /* borrowed */
    struct location location;
    uint64_t time; /* of the latest event; the caller advances it */

    struct vector open;                /* the regions, the innermost last */
    const struct region_meaning *call; /* the open MPI call, or NULL */
    uint64_t call_start;
    bool is_in_gpu_call;
    uint64_t teams;
    uint64_t forks;
    bool is_off;

    uint32_t state;
    uint64_t state_begin;
    uint64_t flush_end; /* of the latest */

    /* Repairs. */
    uint64_t unopened;
    uint64_t crossed;
};

struct activity activity_make(struct recorder *recorder, uint32_t rank, uint32_t thread);
void activity_free(struct activity *activity);

/* At the thread's first event, and after its last. */
void activity_begin(struct activity *activity);
void activity_end(struct activity *activity);

/* Fails if there are more than DEEPEST_REGION open. */
MUST_CHECK bool activity_enter(struct activity *activity, const struct region_meaning *region);

/* Closes the innermost entry of that region, which need not be the innermost of all. */
void activity_leave(struct activity *activity, const struct region_meaning *region);

void activity_fork(struct activity *activity, bool is_fork);
void activity_team(struct activity *activity, bool begins);
void activity_switch(struct activity *activity, bool is_on);
void activity_flush(struct activity *activity, uint64_t end);

/* Records `count` pairs of a type and a value. */
void activity_add_events(struct activity *activity, uint64_t time, const uint64_t *pairs,
                         size_t count);

#endif
