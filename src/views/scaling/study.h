/* The runs of a scaling study: a trace's result is one, and a profile's has one for each Cube run.
 */
#ifndef SHARDPROF_VIEWS_SCALING_STUDY_H
#define SHARDPROF_VIEWS_SCALING_STUDY_H

#include "views/scaling/table.h"

/* Puts the result's runs in their places among the table's traces. */
MUST_CHECK bool study_add_result(struct scaling *scaling, const char *path, struct error *error);

#endif
