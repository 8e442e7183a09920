/* Matches collective calls: the k-th of each member on a communicator is one operation. */
#ifndef SHARDPROF_TRACE_REPLAY_COLLECTIVES_H
#define SHARDPROF_TRACE_REPLAY_COLLECTIVES_H

#include "base/map.h"
#include "trace/analyses/steps.h"
#include "trace/records/trace.h"

/* When a rank entered, as measured. */
struct arrival {
    uint64_t time;
    uint32_t rank;
    bool is_known;
};

struct operation {
    struct operation *next; /* on the same communicator */
    uint32_t call_value;
    uint32_t missing; /* members that have not entered */
    uint32_t holders;
    uint64_t ideal_time; /* the latest entry */
    struct arrival latest;
    struct arrival root;
    struct vector waiters; /* of uint32_t: for the replay's own use */
    struct vector
        ranked; /* of struct arrival, for a scan: the latest of those before each member */
};

struct collectives {
    const struct trace_header *header;
    const struct communicators *communicators;
    uint32_t application;
    struct map declared;    /* the communicators, by id */
    struct map groups;      /* those in use */
    struct map memberships; /* by communicator and rank */
    size_t operation_count;
};

/* A rank's part in an operation. It holds the operation until it leaves. */
struct participation {
    struct operation *operation;
    uint32_t place; /* within the communicator */
    bool is_root;
};

/* All arguments are borrowed. */
struct collectives collectives_make(const struct trace *trace, uint32_t application);

/* Every participation must have left. */
void collectives_free(struct collectives *collectives);

/* Fails, saying why, if the call cannot be matched. */
MUST_CHECK bool collectives_enter(struct collectives *collectives, uint32_t rank,
                                  const struct step *step, uint64_t ideal_time,
                                  struct participation *participation, struct error *error);
void collectives_leave(struct collectives *collectives, const struct participation *participation);

/* Whom a member of a complete operation needs under MPI's own rules: the root of a broadcast, the
 * last of all in a barrier, nobody for a leaf of a reduction.
 */
struct arrival collectives_awaited(const struct participation *participation);

/* Fails if some operation was entered by only part of its members. */
MUST_CHECK bool collectives_check_complete(const struct collectives *collectives,
                                           struct error *error);

#endif
