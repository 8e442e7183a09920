/* Replays one worker's ranks on an ideal network: no latency, and instant transfer.
 *
 * Time outside MPI keeps its length, and a call costs only its waiting. The rules are those of
 * Dimemas, and docs/analyses/replay.md lists them. A call's ideal end is the latest of given times,
 * so the order in which ranks are played changes nothing. They advance roughly in measured time,
 * each reading its steps through a small window, so memory follows what is in flight.
 */
#ifndef SHARDPROF_TRACE_REPLAY_REPLAY_H
#define SHARDPROF_TRACE_REPLAY_REPLAY_H

#include "trace/replay/script.h"

struct ideal_times {
    uint64_t duration;
    uint64_t compute; /* the most time of a rank outside MPI calls */
};

struct replay;

/* `parts` are the script's parts or its wholes. All is borrowed. */
struct replay *replay_create(const struct script *script, const struct vector *parts,
                             struct rank_groups *groups) NEVER_NULL;
void replay_destroy(struct replay *replay);

/* Plays until all ranks wait or have ended, or about `most` steps. Returns how many it played. */
uint64_t replay_advance(struct replay *replay, uint64_t most);

/* What other workers need to know, for replay_take_notice() with their replay as context. */
struct notices *replay_notices(struct replay *replay);
void replay_take_notice(void *context, const void *bytes);

/* Whether it has steps to play or notices to send. The replay is over once no worker has. */
bool replay_is_busy(const struct replay *replay);

/* Then this raises the length of each stretch to what this worker's ranks need, or fails if one is
 * stuck. Only a replay of wholes says where, and the error's order is the rank.
 */
MUST_CHECK bool replay_conclude(const struct replay *replay, uint64_t *lengths,
                                struct error *error);

#endif
