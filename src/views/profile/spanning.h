/* A tree that spans a call graph, so that a graph can be shown as other profiles are. */
#ifndef SHARDPROF_VIEWS_PROFILE_SPANNING_H
#define SHARDPROF_VIEWS_PROFILE_SPANNING_H

#include "views/profile/profile.h"

/* Sets each node's parent, by the nodes' `costs` out of `total`, and lists all nodes in `order`
 * with parents first. The tree grows from the functions that nobody calls, along the costliest call
 * that reaches a new one. A cycle that none of them reaches is entered at its costliest function.
 */
void span_graph(const struct profile *profile, const double *costs, double total, int32_t *parents,
                int32_t *order);

#endif
