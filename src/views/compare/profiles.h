/* The steps that all ways of comparing two profiles share. */
#ifndef SHARDPROF_VIEWS_COMPARE_PROFILES_H
#define SHARDPROF_VIEWS_COMPARE_PROFILES_H

#include "views/compare/comparison.h"
#include "views/profile/subset.h"

/* Warns if `reduce` left bad files or infinite values out of the result. */
MUST_CHECK bool warn_of_omissions(struct comparison *comparison, const struct result *result,
                                  struct error *error);

/* Fails unless both were reduced with the same --merge-by. */
MUST_CHECK bool check_merged_alike(const struct profile *profiles, struct error *error);

/* The runs that --where chooses on each side. Free the subsets after a failure too. */
MUST_CHECK bool choose_subsets(const struct comparison *comparison, const struct profile *profiles,
                               struct subset *subsets, struct error *error);

#endif
