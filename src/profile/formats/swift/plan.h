/* From the files of a Swift stats directory to units: first the jobs, then the files of stacks.
 *
 * Each selected job is a rank, in the order of the files. A profile directory takes the rank of the
 * job with its kind and AUX that began nearest to it, or else a rank of its own.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_SWIFT_PLAN_H
#define SHARDPROF_PROFILE_FORMATS_SWIFT_PLAN_H

#include "profile/formats/format.h"

/* The value of a unit's `first`. */
enum swift_unit {
    SWIFT_UNIT_JOB,
    SWIFT_UNIT_STACKS,
    SWIFT_UNIT_STRAY_STACKS, /* with no job */
    SWIFT_UNIT_NOTHING,      /* keeps a run of which nothing is selected from looking foreign */
};

MUST_CHECK bool swift_plan(struct planning *planning, struct error *error);

#endif
