/* What the waits and the replay need of a rank's MPI calls: a short stream of steps.
 *
 * A rank's ideal clock is its time outside MPI calls plus all that it has waited. Calls that wait
 * for nothing and that nothing waits for leave no step. The analysis writes the steps as one rank
 * sees them. Once the collectives are matched, they are written anew for the replay.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_STEPS_H
#define SHARDPROF_TRACE_ANALYSES_STEPS_H

#include <stdbool.h>

#include "trace/sort/blocks.h"

enum step_kind {
    STEP_NONE, /* what a failed read of the scratch file gives */

    /* In both streams. A call's partners wait for its start, so its signals come first. */
    STEP_SIGNAL, /* gives the rank's clock to the rank `target`, under an id */
    STEP_AWAIT,  /* takes the signals of an id */

    /* From the analysis. */
    STEP_PROBE, /* its id is its place among the probes */
    STEP_COLLECTIVE,
    STEP_BEGIN_COLLECTIVE, /* a non-blocking one */
    STEP_WAIT,             /* completes no receive, and so perhaps a non-blocking collective */
    STEP_INITIALISE,
    STEP_UNSCOPED, /* a fence, or collective I/O */

    /* For the replay. Their id is an operation's. */
    STEP_ENTER,
    STEP_LEAVE,
};

enum step_flag {
    WAITS = 1 << 0,  /* outside the windows, calls are matched but never wait */
    LEAVES = 1 << 1, /* a STEP_ENTER that is a STEP_LEAVE too */
    HAS_COMMUNICATOR = 1 << 2,
    IS_FLAGGED_ROOT = 1 << 3,
    HAS_SIZES_OF_ROOT = 1 << 4,
};

struct step {
    uint64_t compute; /* the rank's analysed time outside calls, before this call */
    uint64_t start;   /* of the call, as measured */
    union {
        uint64_t id;
        uint64_t length; /* from STEP_COLLECTIVE to STEP_UNSCOPED: of the call, as measured */
    };
    union {
        uint32_t target;
        uint32_t communicator;
        uint32_t lead;  /* an await, from the analysis: its signal came at least this much sooner */
        uint32_t count; /* an await, for the replay: of its signals */
    };
    uint8_t kind;
    uint8_t flags;
    uint16_t call_value; /* higher values, which no tracer writes, are cut down */
};

enum {
    BLOCK_STEPS = 64, /* the replay holds a block of every rank */
    SLACK_STEPS = BLOCK_SLACK / sizeof(struct step),
};

#define STEP_LAYOUT                                          \
    ((struct block_layout){sizeof(struct step), BLOCK_STEPS, \
                           RISING(struct step, compute) | RISING(struct step, start), false})

/* A message has two ids: that of its send, and that of the posting of its receive. */
static inline uint64_t id_of_send(uint64_t message)
{
    return 2 * message;
}

static inline uint64_t id_of_posting(uint64_t message)
{
    return 2 * message + 1;
}

static inline uint64_t message_of_id(uint64_t id)
{
    return id / 2;
}

/* Stands for a communicator's id. A clash makes the matching fail its checks, and not misread. */
static inline uint32_t communicator_tag(uint64_t id)
{
    return (uint32_t)(id ^ id >> 32);
}

/* Packs streams into a spool, one after another. */
struct step_writer {
    struct spool *spool;           /* borrowed */
    struct packed_records written; /* the whole blocks of the current stream */
    size_t block_count;
    struct step block[BLOCK_STEPS + SLACK_STEPS];
    struct vector packed;
};

struct step_writer step_writer_make(struct spool *spool);
void step_writer_free(struct step_writer *writer);

void step_writer_begin(struct step_writer *writer);

/* Packs what waits. Only the last block of a stream may be short. */
void step_writer_flush(struct step_writer *writer);

/* Room for one more. Steps are built in place: to copy one that was just built stalls the
 * processor.
 */
static inline struct step *step_writer_extend(struct step_writer *writer)
{
    if (UNLIKELY(writer->block_count == BLOCK_STEPS)) {
        step_writer_flush(writer);
    }
    return &writer->block[writer->block_count++];
}

enum {
    READ_STEPS = 8 * BLOCK_STEPS
};

/* Reads one stream after another. */
struct step_reader {
    struct spool *spool;          /* borrowed */
    struct packed_records unread; /* set it to begin a stream */
    struct step steps[READ_STEPS + SLACK_STEPS];
    struct vector spilled;
};

struct step_reader *step_reader_create(struct spool *spool) NEVER_NULL;
void step_reader_destroy(struct step_reader *reader);

/* Replaces `steps` by the next ones. Returns their number, which is 0 only at the end. */
size_t step_reader_next(struct step_reader *reader);

#endif
