/* What a thread does in each call path of a Cube profile, by the rules that hold for OTF2 traces.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_CUBE_ACTIVITIES_H
#define SHARDPROF_PROFILE_FORMATS_CUBE_ACTIVITIES_H

#include "profile/formats/cube/anchor.h"

/* A set of these is the bits of an unsigned. */
enum activity_kind {
    ACTIVITY_ACTIVE,
    ACTIVITY_USEFUL,
    ACTIVITY_OMP_USEFUL,
    ACTIVITY_REGION,
    ACTIVITY_MPI,
    ACTIVITY_DISABLED,
    ACTIVITY_COUNT,
};

struct path_activities {
    unsigned own;     /* in the cnode itself, outside its children */
    unsigned outer;   /* in the node whose inclusive values hold its own */
    unsigned counted; /* what its time counts as already, elsewhere in the tree */
};

/* One for each cnode. The caller frees them. */
struct path_activities *activities_of_paths(const struct anchor *anchor) NEVER_NULL;

/* How often a cnode's value counts towards a thread's total in the activity: -1, 0 or 1. An
 * inclusive value counts only where the activity begins or ends, so few rows are needed.
 */
int activity_weight(struct path_activities path, enum activity_kind activity, bool is_inclusive);

#endif
