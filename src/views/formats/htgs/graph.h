/* The HTGS tables of a result, and one run's part of them. */
#ifndef SHARDPROF_VIEWS_FORMATS_HTGS_GRAPH_H
#define SHARDPROF_VIEWS_FORMATS_HTGS_GRAPH_H

#include "tables/htgs_tables.h"
#include "views/profile/subset.h"

#define HTGS_FORMAT "htgs" /* as in /runs */

struct htgs_result {
    const struct profile *profile; /* borrowed */
    struct table tasks;
    struct table threads;
    struct table graphs;
    struct table junctions;
    struct table edges;
};

/* It borrows its rows. Every number in them is that of a row that exists, there is at least the
 * outermost graph, parents come first, and threads are in order of their tasks.
 */
struct task_graph {
    const struct task_row *tasks;
    const struct task_thread_row *threads;
    const struct task_graph_row *graphs;
    const struct task_junction_row *junctions; /* the first has the number `task_count` */
    const struct task_edge_row *edges;
    size_t task_count;
    size_t thread_count;
    size_t graph_count;
    size_t junction_count;
    size_t edge_count;
};

/* Free the tables whether or not this succeeds. */
MUST_CHECK bool htgs_result_load(struct htgs_result *tables, const struct profile *profile,
                                 struct error *error);
void htgs_result_free(struct htgs_result *tables);

/* The run must have the format HTGS_FORMAT. */
MUST_CHECK bool task_graph_of_run(struct task_graph *graph, const struct htgs_result *tables,
                                  int32_t run, struct error *error);

#endif
