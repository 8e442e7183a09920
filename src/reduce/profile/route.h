/* Bringing the pieces of each group together on one worker. */
#ifndef SHARDPROF_REDUCE_PROFILE_ROUTE_H
#define SHARDPROF_REDUCE_PROFILE_ROUTE_H

#include "profile/tree/pieces.h"
#include "reduce/job.h"

/* Collective. `weights` is a VECTOR_OF(uint64_t) with an entry for each group, alike on every
 * worker. Workers get consecutive groups of near-equal weight, in rounds of bounded size.
 * Afterwards each has the pieces of its own groups and no others, sorted.
 */
MUST_CHECK bool profile_route(struct job *job, struct pieces *pieces, const struct vector *weights,
                              struct error *error);

#endif
