/* The runs among the inputs, their units of work, and each worker's share of those.
 *
 * Units never depend on the number of workers. Shares are consecutive, so that worker order is
 * input order.
 */
#ifndef SHARDPROF_REDUCE_PROFILE_PLAN_H
#define SHARDPROF_REDUCE_PROFILE_PLAN_H

#include "reduce/profile/inputs.h"

struct planned_run {
    struct run run;
    int format;
    size_t first_file; /* in the plan, and in /provenance/inputs */
    size_t first_unit;
};

struct planned_file {
    size_t input;      /* its place among worker 0's inputs */
    bool must_be_read; /* the user named it, and no other format is left to try */
};

struct planned_unit {
    size_t run;
    struct unit unit;
};

struct profile_plan {
    struct vector runs;    /* of struct planned_run */
    struct vector files;   /* of struct run_file, run after run */
    struct vector origins; /* of struct planned_file, for each of those */
    struct vector units;   /* of struct planned_unit */
    struct vector packed;
    struct arena texts;

    /* This worker's units. */
    size_t first_unit;
    size_t end_unit;
};

struct profile_plan profile_plan_make(void);

/* Leaves the plan empty and usable. */
void profile_plan_free(struct profile_plan *plan);

/* Collective. Worker 0 groups and cuts the inputs that have a format, and every worker gets the
 * plan, which has at least one run. Replaces /provenance/inputs.
 */
MUST_CHECK bool profile_plan(struct job *job, struct inputs *inputs, struct profile_plan *plan,
                             struct error *error);

/* The worker of an item, if items are dealt out in order: `before` is the weight of those before
 * it.
 */
uint32_t owner_by_weight(uint64_t before, uint64_t weight, uint64_t total, int workers);

/* On worker 0. Counts the inputs that have no format, in the warnings. */
void profile_plan_note_unread(struct job *job, const struct inputs *inputs);

#endif
