/* A view writes one result in one form. `show` and `export` each have a list of them.
 *
 * To add one, define a `const struct view` in a file of export/, declare it here, and list it in
 * cli/export_command.c. New flags are a member of `struct view_options` and a line in the
 * command's flag groups.
 */
#ifndef SHARDPROF_VIEWS_VIEW_H
#define SHARDPROF_VIEWS_VIEW_H

#include <stdio.h>

#include "store/result.h"
#include "views/formats/swift/lnt_options.h"

enum {
    NOT_GIVEN = -1
};

struct view_options {
    const char *table; /* or NULL */
    const char *sort;  /* a column, or NULL */
    bool reverse;
    int64_t top;    /* or NOT_GIVEN */
    int64_t rank;   /* or NOT_GIVEN */
    int model;      /* an enum pop_model */
    bool has_model; /* it was given */

    /* For profiles. */
    const char *metric;     /* or NULL */
    int64_t depth;          /* or NOT_GIVEN */
    double min_percent;     /* or NOT_GIVEN */
    int64_t run;            /* or NOT_GIVEN */
    struct vector where;    /* const char *: "KEY=VALUE" */
    struct vector group_by; /* const char *: keys */
    struct vector derive;   /* const char *: "NAME = FORMULA" */
    bool per_rank;

    /* For Perun profiles: see views/formats/perun/summary.c. Both are 0 by default. */
    int aggregate;
    unsigned models;

    /* For Swift. */
    struct lnt_options lnt;
    const char *destination; /* the path after -o, or NULL: a baseline there is updated */

    /* For HTGS. */
    int color_by; /* an enum htgs_figure, or NOT_GIVEN */
    bool all_threads;
};

enum view_kinds {
    FOR_TRACES = 1 << RESULT_TRACE,
    FOR_PROFILES = 1 << RESULT_PROFILE,
    FOR_ALL = FOR_TRACES | FOR_PROFILES,
};

struct view {
    const char *name;    /* the value of --to; for `show`, "summary" or "table" */
    const char *summary; /* a few words, for `export --help` */
    enum view_kinds kinds;
    const char *flags; /* the names of those that apply, between spaces; any other is refused */

    /* Need not check the stream. It should find what is wrong before it writes anything. */
    bool (*write)(struct result *result, const struct view_options *options, FILE *stream,
                  struct error *error);
};

extern const struct view trace_summary_view;
extern const struct view profile_summary_view;
extern const struct view table_view;
extern const struct view csv_view;
extern const struct view json_view;
extern const struct view tree_csv_view;
extern const struct view tree_json_view;
extern const struct view hatchet_view;
extern const struct view caliper_json_view;
extern const struct view folded_view;
extern const struct view dot_view;
extern const struct view perun_view;
extern const struct view job_catapult_view;
extern const struct view region_catapult_view;
extern const struct view lnt_view;
extern const struct view baseline_view;

#endif
