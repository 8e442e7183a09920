/* Replays the ranks' steps on an ideal network: no latency, and instant transfer.
 *
 * Time outside MPI keeps its length, and a call costs only its waiting. The rules are those of
 * Dimemas, and docs/analyses/replay.md lists them. Ranks advance roughly in measured time, each
 * reading its stream through a small window, so memory follows what is in flight and not the calls.
 */
#ifndef SHARDPROF_TRACE_REPLAY_REPLAY_H
#define SHARDPROF_TRACE_REPLAY_REPLAY_H

#include "base/error.h"
#include "trace/analyses/steps.h"
#include "trace/records/trace.h"
#include "trace/records/windows.h"

/* All borrowed. */
struct replay_inputs {
    const struct trace *trace;
    const struct windows *windows;
    uint32_t application;
    const struct step_streams *streams; /* of every rank, with `dropped` sorted */
    size_t budget;                      /* for the windows, and again for what is in flight */
};

struct ideal_times {
    uint64_t duration;
    uint64_t compute; /* the most time of a rank outside MPI calls */
};

/* Also adds the measured waits in collectives. If the replay cannot finish, the error says why, and
 * the waits are incomplete.
 */
MUST_CHECK bool replay(const struct replay_inputs *inputs, struct ideal_times *times,
                       struct waits *waits, struct error *error);

#endif
