/* What `shardprof compare` finds. load.h fills it, and comparison_output.h writes it.
 *
 * Each kind of result enters its quantities into `changes`, and warns of whatever makes the sides
 * unlike. An array of profiles has one member for each side, and an array of vectors a list for
 * each.
 */
#ifndef SHARDPROF_VIEWS_COMPARE_COMPARISON_H
#define SHARDPROF_VIEWS_COMPARE_COMPARISON_H

#include "views/compare/verdicts.h"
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
    struct vector files[SIDE_COUNT]; /* const char *: at least one for each */
    struct vector where[SIDE_COUNT]; /* const char *: "KEY=VALUE" */
    struct vector group_by;          /* const char *: keys */
    struct vector derive;            /* const char *: "NAME = FORMULA" */
    struct patterns selected;
    double confidence;   /* in percent */
    double percent;      /* or NOT_GIVEN */
    double microseconds; /* or NOT_GIVEN */
    int model;           /* an enum pop_model, or NOT_GIVEN */
    int order;           /* an enum change_order */
    bool reverse;
};

struct comparison {
    const struct comparison_options *options; /* borrowed */
    const char *paths[SIDE_COUNT];            /* "a.h5", or "a.h5 and 4 more" */
    struct thresholds thresholds;
    struct changes changes;
    struct vector rows;                 /* const struct change *: by status, then as asked */
    size_t counts[CHANGE_STATUS_COUNT]; /* of the rows */
    size_t tested_count;                /* of the rows whose noise was judged */
    size_t untested_count;  /* of the others that have both sides and are large enough to count */
    struct vector warnings; /* const char *: why the sides may not be comparable */
    struct vector notes;    /* const char *: for people, ahead of the tables */
    struct arena arena;
};

struct comparison comparison_make(const struct comparison_options *options);
void comparison_free(struct comparison *comparison);

void comparison_warn(struct comparison *comparison, const char *format, ...) PRINTF_LIKE(2, 3);

/* A usage error if --where, --group-by or --derive was given. `subject` is what they do not apply
 * to. */
MUST_CHECK bool comparison_refuse_choices(const struct comparison *comparison, const char *subject,
                                          struct error *error);

/* `names` holds each side's groups. Warns of those that one side lacks, and fails if all are such.
 */
MUST_CHECK bool comparison_match_groups(struct comparison *comparison,
                                        const struct string_set *names, struct error *error);

/* Whether the other side has the group too. NULL, for no group, is on both. */
bool group_is_shared(const struct string_set *names, enum side side, const char *group);

/* Fills `rows` and `counts`. Fails if the sides have nothing in common, so that a gate cannot pass
 * by comparing nothing.
 */
MUST_CHECK bool comparison_judge(struct comparison *comparison, struct error *error);

#endif
