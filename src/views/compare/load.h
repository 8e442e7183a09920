/* Opens the two sides of a comparison, and hands them to the code for their kind. */
#ifndef SHARDPROF_VIEWS_COMPARE_LOAD_H
#define SHARDPROF_VIEWS_COMPARE_LOAD_H

#include "views/compare/comparison.h"

/* Free the comparison after a failure too. */
MUST_CHECK bool comparison_load(struct comparison *comparison,
                                const struct comparison_options *options, struct error *error);

#endif
