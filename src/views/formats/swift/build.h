/* The jobs of a Swift result, and what they add up to. */
#ifndef SHARDPROF_VIEWS_FORMATS_SWIFT_BUILD_H
#define SHARDPROF_VIEWS_FORMATS_SWIFT_BUILD_H

#include "store/result.h"
#include "tables/swift_tables.h"

#define SWIFT_MERGED_NAME "<merged>" /* the module or kind of jobs that have several */

/* A zeroed struct is the sum of no jobs. */
struct swift_totals {
    int64_t jobs;
    int64_t failed_jobs;
    int64_t failed_scans; /* those of them without an output: Xcode's scans always report failure */
    int64_t drivers;
    int64_t jobs_run; /* by the drivers: give these two to swift_incrementality() */
    int64_t jobs_skipped;
    int64_t frontend_us; /* the wall timers of all jobs but the drivers, which wait for them */
    int64_t start_us;
    int64_t end_us;     /* the latest start_us + duration_us */
    const char *module; /* borrowed from a job, or SWIFT_MERGED_NAME */
};

void swift_totals_add(struct swift_totals *totals, const struct swift_job_row *job);

/* For totals with failed jobs: appends "2 of 13 Swift jobs failed..." to a VECTOR_OF(char). */
void swift_describe_failures(const struct swift_totals *totals, struct vector *text);

/* Says so on standard error, if any job failed. */
void swift_warn_of_failures(const struct swift_totals *totals);

struct swift_build {
    struct table jobs; /* no rows unless the result has Swift jobs */
    struct swift_totals totals;
};

/* Free the build whether or not this succeeds. */
MUST_CHECK bool swift_build_load(struct swift_build *build, const struct result *result,
                                 struct error *error);

/* The same, but a result without jobs is a usage error that names `view`. */
MUST_CHECK bool swift_build_require(struct swift_build *build, const struct result *result,
                                    const char *view, struct error *error);

void swift_build_free(struct swift_build *build);

bool swift_job_is_driver(const struct swift_job_row *job);

#endif
