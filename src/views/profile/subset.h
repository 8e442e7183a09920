/* Which runs, or which rank of them, a user asks about, and their values.
 *
 * A key of --where or --group-by is one of /metadata or, failing that, a column of /runs.
 */
#ifndef SHARDPROF_VIEWS_PROFILE_SUBSET_H
#define SHARDPROF_VIEWS_PROFILE_SUBSET_H

#include "views/profile/measure.h"
#include "views/view.h"

struct subset_options {
    int64_t run;                /* or NOT_GIVEN */
    int64_t rank;               /* or NOT_GIVEN */
    const struct vector *where; /* "KEY=VALUE" texts, or NULL. A run must meet one for each key. */
    const struct vector *group_by; /* keys, or NULL */
    bool per_rank;                 /* divide each run's sums by its number of ranks */
};

#define ALL_RUNS ((struct subset_options){.run = NOT_GIVEN, .rank = NOT_GIVEN})

enum {
    NO_GROUP = -1
};

/* The runs that agree in every key. Both texts are NULL without a key. */
struct run_group {
    const char *value; /* "gcc, small", with "(none)" for a key that the runs lack */
    const char *name;  /* "compiler=gcc, input=small" */
    double number;     /* the value of the last key, or NaN unless all of it is a number */
    bool lacks_key;    /* the last one */
    int32_t run_count;
};

struct subset {
    const struct profile *profile; /* borrowed */
    int32_t rank;                  /* or NO_RANK for all */
    bool is_per_rank;
    int32_t run_count;     /* how many are chosen */
    int32_t first_run;     /* the lowest of them */
    int32_t *group_of_run; /* for each run of the result; NO_GROUP unless it is chosen */

    /* Without a key, the chosen runs are one group. Numbers come first, in numeric order. */
    const char *group_key; /* "compiler, input", or NULL */
    struct vector groups;  /* struct run_group */
    struct arena texts;
};

struct subset_options subset_options_of(const struct view_options *options);

/* A choice that leaves no run is a usage error, which says what there is to choose from. */
MUST_CHECK bool subset_make(struct subset *subset, const struct profile *profile,
                            const struct subset_options *options, struct error *error);
void subset_free(struct subset *subset);

static inline bool subset_has_run(const struct subset *subset, int32_t run)
{
    return table_has_row(&subset->profile->runs, run) && subset->group_of_run[run] != NO_GROUP;
}

static inline const struct run_group *subset_group_of(const struct subset *subset, int32_t run)
{
    return vector_at(&subset->groups, (size_t)subset->group_of_run[run]);
}

/* Leaves a run out. Its group stays as it is. */
void subset_drop_run(struct subset *subset, size_t run);

/* Whether any chosen run has this format, and whether all of them have. */
bool subset_has_format(const struct subset *subset, const char *format);
bool subset_is_all_of(const struct subset *subset, const char *format);

/* The row's run is chosen, and its node and metric exist. It is valid during the call. */
typedef void statistics_visitor(void *context, const struct statistics_row *row);

/* Gives the chosen runs' rows of /statistics, run by run, and holds few at a time. For one rank
 * they are computed from its values, over its threads, and have no rank imbalance. `is_per_rank`
 * changes only `combined`. The rows of --derive come last in each run: see derived.h.
 */
MUST_CHECK bool subset_scan(const struct subset *subset, statistics_visitor *visit, void *context,
                            struct error *error);

/* The same, but where a run lacks the measure's "time (self)" because its plain "time" adds up
 * already, those rows are given once more under that metric.
 */
MUST_CHECK bool subset_scan_measure(const struct subset *subset, const struct measure *measure,
                                    statistics_visitor *visit, void *context, struct error *error);

#endif
