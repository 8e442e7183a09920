/* Two traces: the duration, the efficiencies, and the functions and calls by name. */
#ifndef SHARDPROF_VIEWS_COMPARE_TRACES_H
#define SHARDPROF_VIEWS_COMPARE_TRACES_H

#include "views/compare/comparison.h"

MUST_CHECK bool compare_traces(struct comparison *comparison, struct result *const *results,
                               struct error *error);

#endif
