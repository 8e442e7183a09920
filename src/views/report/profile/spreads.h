/* How some nodes' values are spread across the members of a profile, in bands.
 *
 * The members are the ranks of each run in turn or, if there is only one such rank, its threads.
 */
#ifndef SHARDPROF_VIEWS_REPORT_PROFILE_SPREADS_H
#define SHARDPROF_VIEWS_REPORT_PROFILE_SPREADS_H

#include "base/map.h"
#include "views/profile/profile.h"
#include "views/report/chapter.h"

/* A zeroed struct may be freed. */
struct spreads {
    const struct profile *profile; /* borrowed */
    bool is_by_thread;
    struct map members;
    struct bands bands;
    struct map wanted;
    size_t room; /* for how many more the page has space */
};

MUST_CHECK bool spreads_begin(struct spreads *spreads, const struct chapter *chapter,
                              const struct profile *profile, struct error *error);
void spreads_free(struct spreads *spreads);

/* Does nothing for ABSENT_METRIC, or if there is no room. */
void spreads_want(struct spreads *spreads, int32_t node, int32_t metric);

/* Reads the ranks' values once, and adds a member to the result's object. */
MUST_CHECK bool spreads_write(struct spreads *spreads, struct json *json, struct error *error);

#endif
