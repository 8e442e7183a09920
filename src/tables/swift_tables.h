/* The tables that Swift stats directories add to a profile's result. Each column is described where
 * it is declared, in the .c file; docs/swift.md has the definitions.
 */
#ifndef SHARDPROF_TABLES_SWIFT_TABLES_H
#define SHARDPROF_TABLES_SWIFT_TABLES_H

#include "base/table.h"

#define SWIFT_FORMAT "swift" /* as in /runs */

/* In input order. No filter but --select-module changes the columns after `duration_us`. */
struct swift_job_row {
    int32_t run;
    int32_t rank;
    const char *kind; /* "driver" or "frontend", in practice */
    const char *module;
    const char *input;
    const char *triple;
    const char *out;
    const char *opt;
    uint64_t id;
    int64_t start_us;
    int64_t duration_us;   /* 1 if the job's timer is missing or filtered out */
    double incrementality; /* NaN for any job but a driver that ran or skipped some */
    int64_t jobs_run;
    int64_t jobs_skipped;
    int64_t failures;
    int64_t wall_us; /* -1 if the job has no timer */
};
extern const struct table_spec swift_jobs_table;

/* In byte order of the names. */
struct swift_merged_row {
    const char *name;
    double value;
};
extern const struct table_spec swift_merged_table;

/* Both, ended by NULL. */
extern const struct table_spec *const swift_tables[];

/* 100 x run / (run + skipped), rounded to two decimals as printf rounds. NaN for 0 / 0. */
double swift_incrementality(int64_t jobs_run, int64_t jobs_skipped);

#endif
