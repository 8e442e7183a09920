/* What `shardprof compare` finds. load.h fills it, and comparison_output.h writes it.
 *
 * Each kind of result enters its quantities into `changes`, and warns of whatever makes the sides
 * unlike. An array of results, profiles or subsets has one member for each side.
 */
#ifndef SHARDPROF_VIEWS_COMPARE_COMPARISON_H
#define SHARDPROF_VIEWS_COMPARE_COMPARISON_H

#include "views/compare/changes.h"
#include "views/view.h"

enum change_order {
    BY_IMPACT,
    BY_NAME,
    BY_OLD,
    BY_NEW,
    BY_DELTA,
    BY_PERCENT,
};

/* For flag_choice, in the order of the enum. */
#define CHANGE_ORDER_CHOICES "impact|name|old|new|delta|delta_pct"

struct comparison_options {
    const char *paths[SIDE_COUNT];
    struct vector where[SIDE_COUNT]; /* const char *: "KEY=VALUE" */
    struct patterns selected;
    double percent;      /* or NOT_GIVEN */
    double microseconds; /* or NOT_GIVEN */
    int model;           /* an enum pop_model, or NOT_GIVEN */
    int order;           /* an enum change_order */
    bool reverse;
};

struct comparison {
    const struct comparison_options *options; /* borrowed */
    struct thresholds thresholds;
    struct changes changes;
    struct vector rows;                 /* const struct change *: by status, then as asked */
    size_t counts[CHANGE_STATUS_COUNT]; /* of the rows */
    struct vector warnings;             /* const char *: why the sides may not be comparable */
    struct arena arena;
};

struct comparison comparison_make(const struct comparison_options *options);
void comparison_free(struct comparison *comparison);

void comparison_warn(struct comparison *comparison, const char *format, ...) PRINTF_LIKE(2, 3);

/* A usage error if --where was given. `subject` is what it does not apply to. */
MUST_CHECK bool comparison_refuse_where(const struct comparison *comparison, const char *subject,
                                        struct error *error);

/* Fills `rows` and `counts`. Fails if the sides have nothing in common, so that a gate cannot pass
 * by comparing nothing.
 */
MUST_CHECK bool comparison_judge(struct comparison *comparison, struct error *error);

#endif
