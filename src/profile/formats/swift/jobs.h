/* Reads Swift jobs: each gives a row of /jobs, the values of its rank, and its part of /merged.
 *
 * In the common tables a counter is a root with the metric "count". The timer of a whole job is the
 * root "swift-KIND", and the phases are its children, with a metric for each clock. Phases nest in
 * ways that the file does not tell, so their times are inclusive and have no self time.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_SWIFT_JOBS_H
#define SHARDPROF_PROFILE_FORMATS_SWIFT_JOBS_H

#include "profile/formats/swift/merge.h"

/* What a worker keeps from job to job. */
struct swift_jobs {
    struct swift_merge merge;

    struct swift_stats parser;
    struct vector keys;
    struct string_set names; /* of the keys after --merge-timers */
    struct vector slots;
    struct string_set words;
    struct vector scratch;
};

struct swift_jobs swift_jobs_make(void);
void swift_jobs_free(struct swift_jobs *jobs);

/* The unit must be a SWIFT_UNIT_JOB. */
MUST_CHECK bool swift_jobs_read(struct swift_jobs *jobs, const struct reading *reading,
                                struct error *error);

#endif
