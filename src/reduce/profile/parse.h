/* Each worker reads its share of a plan. */
#ifndef SHARDPROF_REDUCE_PROFILE_PARSE_H
#define SHARDPROF_REDUCE_PROFILE_PARSE_H

#include "profile/tree/local_profile.h"
#include "reduce/profile/plan.h"

/* Collective. Fills an empty local profile, and the job's outbox with the readers' own rows.
 *
 * If some files turn out foreign, or bad under --skip-bad-files, they are struck from `inputs`,
 * the outbox is emptied, and `*is_complete` is false: plan and parse again. A file may have been
 * cut among several workers, and rank and node numbers depend on it, so only a fresh start gives
 * the very result that the other files give alone.
 */
MUST_CHECK bool profile_parse(struct job *job, const struct profile_plan *plan,
                              struct inputs *inputs, struct local_profile *local, bool *is_complete,
                              struct error *error);

#endif
