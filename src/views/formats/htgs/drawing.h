/* Draws an HTGS task graph in Graphviz's DOT, as HTGS does. `reduce` reads the drawing back. */
#ifndef SHARDPROF_VIEWS_FORMATS_HTGS_DRAWING_H
#define SHARDPROF_VIEWS_FORMATS_HTGS_DRAWING_H

#include "views/formats/htgs/graph.h"

/* Follows `color_by` and `all_threads`. */
void htgs_draw(const struct task_graph *graph, const struct view_options *options, FILE *stream);

#endif
