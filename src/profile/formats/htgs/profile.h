/* One HTGS profile, between the parser of its file and the tables. */
#ifndef SHARDPROF_PROFILE_FORMATS_HTGS_PROFILE_H
#define SHARDPROF_PROFILE_FORMATS_HTGS_PROFILE_H

#include "profile/formats/format.h"
#include "tables/htgs_tables.h"

struct htgs_profile {
    /* A struct task_row for each thread, by which a parser says what task it belongs to. Tasks are
     * numbered by first appearance, and a task's threads come in their own order. `cluster` and
     * `node` are not set, nor is `threads` unless the profile is averaged.
     */
    struct vector threads;
    bool is_averaged; /* then each task has one row above */

    struct vector graphs;    /* of struct task_graph_row; the outermost is always there */
    struct vector junctions; /* of struct task_junction_row */
    struct vector edges;     /* of struct task_edge_row, none twice */
    struct arena texts;
};

enum {
    HTGS_DEEPEST_NESTING = 100
};

struct htgs_profile htgs_profile_make(void);
void htgs_profile_free(struct htgs_profile *profile);

/* A thread of which nothing is known yet. */
struct task_row htgs_blank_thread(void);

/* Adds a graph with hidden times, and gives its number. Fails, with no place in the message, if it
 * nests deeper than the limit.
 */
MUST_CHECK bool htgs_add_graph(struct htgs_profile *profile, int32_t parent, int32_t *graph,
                               struct error *error);

/* Averages each task's threads as HTGS does, and fills the run's tables. */
void htgs_profile_build(const struct htgs_profile *profile, const struct reading *reading);

#endif
