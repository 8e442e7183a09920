/* Brings records to the shards of their owners, in rounds of bounded size.
 *
 * In each round something fills the recorder's lanes, and these are then sorted and packed. After
 * many rounds the workers exchange what they have packed. All of these functions are collective.
 */
#ifndef SHARDPROF_REDUCE_TRACE_ROUNDS_H
#define SHARDPROF_REDUCE_TRACE_ROUNDS_H

#include "reduce/trace/job.h"
#include "trace/sort/router.h"

struct rounds {
    struct trace_job *work;
    struct recorder *recorder;
    struct router router;
    struct round_limits limits;
};

/* Fills the lanes for one round, as a format's `read_round` does. */
typedef struct read_progress round_source(void *context, struct recorder *recorder,
                                          struct round_limits limits);

/* Makes the recorder. The groups of its threads are chosen here, and not by the settings. */
struct rounds rounds_make(struct trace_job *work, struct recorder_settings settings);
void rounds_free(struct rounds *rounds);

/* Goes on until no worker's source has more. It fails only if a scratch file does: a source keeps
 * its own errors.
 */
MUST_CHECK bool rounds_run(struct rounds *rounds, round_source *source, void *context,
                           struct error *error);

/* After the last source, sends what the recorder has held back. */
MUST_CHECK bool rounds_finish(struct rounds *rounds, struct error *error);

#endif
