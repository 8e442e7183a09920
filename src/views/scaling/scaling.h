/* The POP table across traces of one program. docs/commands/scaling.md has the formulas. */
#ifndef SHARDPROF_VIEWS_SCALING_SCALING_H
#define SHARDPROF_VIEWS_SCALING_SCALING_H

#include "views/scaling/table.h"

/* For flag_choice, in the order of enum scaling_kind. */
#define SCALING_CHOICES "auto|strong|weak"

/* Zeroed, these are the defaults. */
struct scaling_options {
    int model;             /* an enum pop_model */
    int kind;              /* an enum scaling_kind */
    const char *reference; /* the path of one of the results; NULL for the smallest trace */
};

/* `paths` is a VECTOR_OF(const char *) with at least one. Free the table after a failure too. */
MUST_CHECK bool scaling_load(struct scaling *scaling, const struct vector *paths,
                             const struct scaling_options *options, struct error *error);
void scaling_free(struct scaling *scaling);

/* "strong" or "weak". */
const char *scaling_kind_name(const struct scaling *scaling);

#endif
