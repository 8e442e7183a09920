/* The steps that all ways of comparing two profiles share. */
#ifndef SHARDPROF_VIEWS_COMPARE_PROFILES_H
#define SHARDPROF_VIEWS_COMPARE_PROFILES_H

#include "views/compare/comparison.h"
#include "views/profile/subset.h"

/* Warns if `reduce` left bad files or infinite values out of the result. */
MUST_CHECK bool warn_of_omissions(struct comparison *comparison, const struct result *result,
                                  struct error *error);

/* Fails unless both were reduced with the same --merge-by. */
MUST_CHECK bool check_merged_alike(const struct profile *a, const struct profile *b,
                                   struct error *error);

/* Fills a VECTOR_OF(struct subset) for each side with the runs that --where chooses among its
 * profiles, in the groups that both sides have. Free them after a failure too. `profiles` holds all
 * of the old side, and then all of the new.
 */
MUST_CHECK bool choose_subsets(struct comparison *comparison, const struct profile *profiles,
                               struct vector *subsets, struct error *error);
void free_subsets(struct vector *subsets);

#endif
