/* The files of a TAU run: profile.RANK.CONTEXT.THREAD, in one directory or in one for each metric.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_TAU_FILES_H
#define SHARDPROF_PROFILE_FORMATS_TAU_FILES_H

#include "profile/formats/format.h"

#define TAU_METRIC_DIRECTORY "MULTI__"

/* What a unit's `first` holds: that which only the whole run shows. */
enum {
    TAU_HAS_COUNTS = 1,    /* its thread's first file: the others repeat its calls and events */
    TAU_BESIDE_TIME = 2,   /* the run measured TIME, so no other metric may be called "time" */
    TAU_OTHER_CONTEXT = 4, /* its context is not 0 */
};

bool tau_has_name(const struct candidate *candidate);
MUST_CHECK bool tau_plan(struct planning *planning, struct error *error);

#endif
