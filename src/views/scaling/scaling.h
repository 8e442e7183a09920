/* The POP table across traces of one program. docs/commands/scaling.md has the formulas. */
#ifndef SHARDPROF_VIEWS_SCALING_SCALING_H
#define SHARDPROF_VIEWS_SCALING_SCALING_H

#include "views/trace/summary.h"

enum scaling_kind {
    SCALING_AUTO,
    SCALING_STRONG,
    SCALING_WEAK,
};

/* For flag_choice, in the order of the enum. */
#define SCALING_CHOICES "auto|strong|weak"

/* Zeroed, these are the defaults. */
struct scaling_options {
    int model;             /* an enum pop_model */
    int kind;              /* an enum scaling_kind */
    const char *reference; /* the path of one of the results; NULL for the smallest trace */
};

struct scaling_row {
    const char *metric;
    const char *label;
    int depth;
    const char *unit; /* "fraction" for an efficiency or a scalability, "ns", or "" */
    double *values;   /* one for each trace; NaN where absent */
};

struct scaling {
    enum pop_model model;
    enum scaling_kind kind; /* strong or weak */
    const char *reason;     /* why that kind, as a phrase */
    size_t reference;       /* the index of a trace */
    struct vector traces;   /* struct trace_summary, by threads, then ranks, then as given */
    struct vector rows;     /* struct scaling_row, each before its parts */
    struct vector shown;    /* those of them that apply to such a program, for people */
    struct vector warnings; /* const char *: why the traces may not be comparable */
    struct arena arena;
};

/* `paths` is a VECTOR_OF(const char *) with at least one. Free the table after a failure too. */
MUST_CHECK bool scaling_load(struct scaling *scaling, const struct vector *paths,
                             const struct scaling_options *options, struct error *error);
void scaling_free(struct scaling *scaling);

/* "strong" or "weak". */
const char *scaling_kind_name(const struct scaling *scaling);

#endif
