/* Goes through each rank's steps once the collectives are matched, and settles what each call
 * depends on. That gives the rank's measured waits, and its steps for the replay.
 */
#ifndef SHARDPROF_TRACE_REPLAY_DEPENDENCIES_H
#define SHARDPROF_TRACE_REPLAY_DEPENDENCIES_H

#include "trace/records/windows.h"
#include "trace/replay/flights.h"
#include "trace/replay/script.h"

/* All borrowed. */
struct dependency_inputs {
    const struct trace *trace;
    const struct windows *windows;
    struct step_streams *streams;
    struct collectives *collectives; /* judged */
    struct flights *dropped;         /* by message */
};

struct unmatched_calls {
    uint64_t count; /* of collective calls whose waits are unknown */

    /* The earliest call that keeps the replay from finishing, if there is one. */
    bool has_fault;
    struct error fault;
};

/* Posts each rank's `waits`, and writes the script. */
void dependencies_settle(const struct dependency_inputs *inputs, struct outbox *outbox,
                         struct script *script, struct unmatched_calls *unmatched);

#endif
