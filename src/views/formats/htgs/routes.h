/* The edges of an HTGS graph as they are drawn between averaged tasks: through the connectors, and
 * not to them.
 */
#ifndef SHARDPROF_VIEWS_FORMATS_HTGS_ROUTES_H
#define SHARDPROF_VIEWS_FORMATS_HTGS_ROUTES_H

#include "views/formats/htgs/graph.h"

/* Appends the edges to a VECTOR_OF(struct task_edge_row), and marks the connectors that they pass
 * in `is_passed`, by the numbers of tasks and junctions. A connector stays if it is a dead end,
 * adjoins another, or joins so many tasks that their pairs would hide the graph.
 */
void htgs_route_edges(const struct task_graph *graph, struct vector *edges, bool *is_passed);

#endif
