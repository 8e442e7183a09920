/* The words of a profile: what a reader says of a node and of a metric. */
#ifndef SHARDPROF_PROFILE_TREE_MODEL_H
#define SHARDPROF_PROFILE_TREE_MODEL_H

#include <stdbool.h>
#include <stdint.h>

#include "tables/profile_tables.h"

/* Children of one parent are the same node, within a run and across runs, if name, label and
 * distinction are equal. The other fields are those of its first appearance. NULL stands for "".
 */
struct node {
    const char *name;        /* Hatchet's */
    const char *label;       /* for a person; NULL for the name */
    const char *distinction; /* not stored: keeps namesakes apart, and is nearly always NULL */
    const char *type;        /* "function", "loop", "statement", "region"... */
    const char *file;
    const char *module;
    int32_t line; /* 0 if unknown */
};

enum scope {
    SCOPE_NONE,
    SCOPE_INCLUSIVE,
    SCOPE_EXCLUSIVE,
};

/* Across threads, ranks and runs. The builder sums the values of one node in one thread, so a
 * reader combines those of any other metric first. */
enum combine {
    COMBINE_SUM,
    COMBINE_MIN,
    COMBINE_MAX,
    COMBINE_MEAN,
};

/* Metrics are the same if name, unit and scope are equal. */
struct metric {
    const char *name;
    const char *unit; /* "s", "ms", "us", "ns", "%", "bytes", the source's own word, or NULL */
    enum scope scope;
    enum combine combine;
    bool is_derived; /* Hatchet has no such metric for this format */
};

enum derivation {
    DERIVE_INCLUSIVE, /* from an exclusive metric: the sum over the node's subtree */
    DERIVE_SELF,      /* from an inclusive metric: the node's value less its children's */
};

#endif
