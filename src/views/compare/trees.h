/* Two call trees: the metrics that both have, in total and for each node by its path of labels. */
#ifndef SHARDPROF_VIEWS_COMPARE_TREES_H
#define SHARDPROF_VIEWS_COMPARE_TREES_H

#include "views/compare/comparison.h"
#include "views/profile/subset.h"

typedef bool (*metric_filter)(const struct metric_row *metric);

/* `subsets` holds a VECTOR_OF(struct subset) for each side.
 * With a filter, only its metrics are compared, and their totals are not those of the whole run.
 */
MUST_CHECK bool compare_trees(struct comparison *comparison, const struct vector *subsets,
                              metric_filter filter, struct error *error);

#endif
