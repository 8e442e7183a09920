/* What the scaling table holds. scaling.h fills it in. */
#ifndef SHARDPROF_VIEWS_SCALING_TABLE_H
#define SHARDPROF_VIEWS_SCALING_TABLE_H

#include "views/trace/summary.h"

enum scaling_kind {
    SCALING_AUTO,
    SCALING_STRONG,
    SCALING_WEAK,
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
    struct vector notes;    /* const char *: for people, after the table */
    struct arena arena;
};

/* The value of the row named by `prefix` and `metric`, or NaN if there is none. */
double scaling_value(const struct scaling *scaling, const char *prefix, const char *metric,
                     size_t trace);

#endif
