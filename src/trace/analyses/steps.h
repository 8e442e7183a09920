/* What the replay needs of a rank's MPI calls: a short stream of steps.
 *
 * A rank's ideal clock is its time outside MPI calls plus all that it has waited. Calls that wait
 * for nothing and that nothing waits for leave no step.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_STEPS_H
#define SHARDPROF_TRACE_ANALYSES_STEPS_H

#include <stdbool.h>

#include "trace/analyses/waits.h"
#include "trace/sort/blocks.h"

enum step_kind {
    STEP_SENDER, /* a part of the sender's side of a message */
    STEP_RECEIVER,
    STEP_COLLECTIVE,
    STEP_BEGIN_COLLECTIVE, /* a non-blocking one */
    STEP_END_COLLECTIVE,   /* waits for the oldest of those */
    STEP_INITIALISE,       /* a barrier of all ranks */
};

/* The flags of a message's step. Each side has one step that makes it ready, and one, often the
 * same, that ends it. A call's partners wait for its start, and not for what it waits for itself,
 * so a call waits only after its last such step.
 */
enum message_flag {
    IS_READY = 1 << 0, /* the send, or the receive, begins */
    AWAITS = 1 << 1,   /* the call ends no sooner than the other side is ready */
    ENDS_SIDE = 1 << 2,
    ENDS_CALL = 1 << 3,
};

enum collective_flag {
    IS_ROOT = 1 << 0,
    HAS_COMMUNICATOR = 1 << 1,
    IS_ANALYSED = 1 << 2, /* outside the windows, calls are matched but never wait */
};

struct step {
    uint64_t compute; /* the rank's analysed time outside calls, before this call */
    uint64_t start;   /* of the call, as measured */
    union {
        uint64_t message; /* its id */
        uint64_t length;  /* of a collective's call, as measured */
    };
    uint32_t communicator;
    uint8_t kind;
    uint8_t flags;
    uint16_t call_value; /* of a collective; higher values, which no tracer writes, are cut down */
};

enum {
    BLOCK_STEPS = 64 /* the replay holds a block of every rank */
};

#define STEP_LAYOUT                                          \
    ((struct block_layout){sizeof(struct step), BLOCK_STEPS, \
                           RISING(struct step, compute) | RISING(struct step, start)})

/* Stands for a communicator's id. A clash makes the replay fail its checks, and not misread. */
static inline uint32_t communicator_tag(uint64_t id)
{
    return (uint32_t)(id ^ id >> 32);
}

struct step_stream {
    uint64_t rank;
    struct packed_records steps;
    uint64_t compute;           /* in all, up to the thread's last event */
    uint64_t ended_collectives; /* its steps of kind STEP_END_COLLECTIVE */
};

struct step_streams {
    struct spool *spool;   /* borrowed */
    struct vector streams; /* by rank */

    /* Ids of messages with an end outside any MPI call, which the replay leaves out. Collecting
     * stops past `most_dropped`.
     */
    struct vector dropped;
    size_t most_dropped;

    struct waits message_waits; /* measured, so they need no replay */

    bool has_calls;                  /* on any first thread */
    bool has_calls_on_other_threads; /* that communicate */
};

#endif
