/* Each kind of result enters its quantities into comparison->changes, and warns of whatever makes
 * the sides unlike. Every array has one member for each side.
 */
#ifndef SHARDPROF_VIEWS_COMPARE_SOURCES_H
#define SHARDPROF_VIEWS_COMPARE_SOURCES_H

#include "profile/formats/swift/baseline.h"
#include "views/compare/comparison.h"
#include "views/profile/subset.h"
#include "views/formats/swift/build.h"

/* The duration, the efficiencies, and the functions and calls by name. */
MUST_CHECK bool compare_traces(struct comparison *comparison, struct result *const *results,
                               struct error *error);

enum tree_part {
    ALL_METRICS,
    SWIFT_STACKS, /* those of profile-*.dir; the others repeat /merged */
};

bool has_swift_stacks(const struct profile *profile);

/* The metrics that both sides have: in total, and for each node by its path of labels. */
MUST_CHECK bool compare_trees(struct comparison *comparison, const struct subset *subsets,
                              enum tree_part part, struct error *error);

/* The stats that are numbers, if the sides have Perun profiles. */
MUST_CHECK bool compare_perun_stats(struct comparison *comparison, const struct subset *subsets,
                                    struct error *error);

/* These two take /merged, and set Swift's thresholds. Only results have an incrementality. */
MUST_CHECK bool compare_builds(struct comparison *comparison, struct result *const *results,
                               const struct swift_build *builds, struct error *error);
MUST_CHECK bool compare_to_baseline(struct comparison *comparison, const struct baseline *baseline,
                                    const struct result *result, const struct swift_build *build,
                                    struct error *error);

#endif
