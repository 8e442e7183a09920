/* Measures what one rank's calls and probes waited for messages. */
#ifndef SHARDPROF_TRACE_ANALYSES_MESSAGE_WAITS_H
#define SHARDPROF_TRACE_ANALYSES_MESSAGE_WAITS_H

#include "trace/analyses/mpi_calls.h"
#include "trace/analyses/step_streams.h"
#include "trace/sort/cursor.h"

struct message_waits {
    /* All borrowed. */
    const struct windows *windows;
    const struct meanings *meanings;
    struct step_streams *streams;

    uint64_t eager_limit;
    uint32_t rank;
    uint64_t probe_count;
    uint64_t first_open_probe; /* no receive has followed those from here on */
};

void message_waits_begin_rank(struct message_waits *waits, uint32_t rank);

static inline bool message_waits_has_open_probes(const struct message_waits *waits)
{
    return waits->first_open_probe < waits->probe_count;
}

/* Whether the next function has anything to do. Most calls have no partner that came later. */
static inline bool message_waits_concern(const struct message_waits *waits,
                                         const struct mpi_call *call, struct record_span ends)
{
    for (size_t i = 0; i < ends.count; i++) {
        if (((const struct message_end *)ends.records)[i].partner_time > call->start) {
            return true;
        }
    }
    return message_waits_has_open_probes(waits);
}

/* `ends` are the call's own, of struct message_end. */
void message_waits_take_call(struct message_waits *waits, const struct mpi_call *call,
                             struct record_span ends);

/* Returns its place among the streams' probes. The rank's next receive decides what it waited for.
 */
uint64_t message_waits_take_probe(struct message_waits *waits, const struct mpi_call *call);

#endif
