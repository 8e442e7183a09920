/* The scale in which HTGS colours its tasks: ten steps from blue to red. */
#ifndef SHARDPROF_VIEWS_FORMATS_HTGS_COLOURS_H
#define SHARDPROF_VIEWS_FORMATS_HTGS_COLOURS_H

#include "tables/htgs_tables.h"

#define HTGS_FIGURE_CHOICES "compute|wait|queue|memory-wait"

enum htgs_figure {
    HTGS_COMPUTE,
    HTGS_WAIT,
    HTGS_QUEUE,
    HTGS_MEMORY_WAIT,
};

int64_t htgs_task_figure(const struct task_row *task, enum htgs_figure figure);

/* What counts as 100 %: for compute time that of the outermost graph, if the file gives it, and
 * otherwise `largest`, the greatest figure among the tasks or threads that are drawn.
 */
int64_t htgs_colour_reference(enum htgs_figure figure, const struct task_graph_row *outermost,
                              int64_t largest);

/* "#0000ff" to "#ff0000", or "black" for 0 and for HTGS_HIDDEN. */
const char *htgs_task_colour(int64_t value, int64_t reference);

/* The same, but never black. */
const char *htgs_cluster_colour(int64_t value, int64_t reference);

#endif
