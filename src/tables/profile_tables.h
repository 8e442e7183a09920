/* The tables that every profile's result has. Each column is described where it is declared, in
 * the .c file; docs/analyses/call-trees.md has the definitions.
 *
 * Runs, nodes and metrics are numbered from 0, and row N of their tables is number N.
 */
#ifndef SHARDPROF_TABLES_PROFILE_TABLES_H
#define SHARDPROF_TABLES_PROFILE_TABLES_H

#include "base/table.h"

/* Root attributes, both text, and both absent unless their flag changed the default. */
#define ATTRIBUTE_MERGE_BY "merge_by"
#define ATTRIBUTE_DIVIDE_BY "divide_by"

enum {
    NO_NODE = -1 /* the parent of a root */
};

struct run_row {
    int32_t run;
    const char *path;
    const char *format;
    int32_t ranks;
    int32_t threads; /* of all ranks together */
    int32_t summarised;
};
extern const struct table_spec runs_table;

/* By run, rank and thread. */
struct run_thread_row {
    int32_t run;
    int32_t rank;
    int32_t thread;
};
extern const struct table_spec run_threads_table;

struct node_row {
    int32_t node;
    int32_t parent;
    const char *name;
    const char *label;
    const char *type;
    const char *file;
    int32_t line;
    const char *module;
};
extern const struct table_spec nodes_table;

struct node_attribute_row {
    int32_t node;
    const char *key;
    const char *value;
};
extern const struct table_spec node_attributes_table;

struct nan_row {
    int32_t run;
    int32_t node;
    const char *name;
};
extern const struct table_spec nans_table;

struct edge_row {
    int32_t caller;
    int32_t callee;
    const char *label;
};
extern const struct table_spec edges_table;

struct metric_row {
    int32_t metric;
    const char *name;
    const char *unit;    /* "s", "ms", "us", "ns", "%", "bytes", the source's own word, or "" */
    const char *scope;   /* "inclusive", "exclusive" or "none" */
    const char *combine; /* "sum", "min", "max" or "mean" */
    int32_t derived;
    const char *quantity; /* "time" for each of "time", "time (inc)" and "time (self)" */
};
extern const struct table_spec metrics_table;

/* By run, thread, node and metric. */
struct value_row {
    int32_t run;
    int32_t thread;
    int32_t node;
    int32_t metric;
    double value;
};
extern const struct table_spec values_table;

/* By run, node and metric. There is no row where every thread has zero. */
struct statistics_row {
    int32_t run;
    int32_t node;
    int32_t metric;
    int32_t present;
    double combined; /* the run's value: sum, min, max or mean, as the metric or --merge-by says */
    double sum;
    double min;
    double max;
    double mean;
    double stddev;
    int32_t max_rank;
    int32_t max_thread;
    double rank_imbalance; /* max / mean: 1 is balanced, and NaN has no meaning */
    double thread_imbalance;
};
extern const struct table_spec statistics_table;

/* By node and metric, over the `combined` values of the runs that have one. */
struct ensemble_row {
    int32_t node;
    int32_t metric;
    int64_t count;
    double combined;
    double min;
    double mean;
    double max;
    double stddev;
};
extern const struct table_spec ensemble_table;

/* All of the above, ended by NULL. */
extern const struct table_spec *const profile_tables[];

#endif
