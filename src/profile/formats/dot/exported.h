/* The DOT that `shardprof export --to dot` writes, whose attributes hold a whole call tree.
 *
 * Each `graph [metric=...]` declares the next of the numbers in a node's `values`. A node names
 * its `parent`, which comes before it, and an edge of `type=call` is a row of /edges.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_DOT_EXPORTED_H
#define SHARDPROF_PROFILE_FORMATS_DOT_EXPORTED_H

#include "profile/formats/format.h"
#include "syntax/dot.h"

/* The graph's attribute `generator`. */
#define EXPORTED_DOT_MARK "shardprof call tree"

bool exported_dot_is(const struct dot_graph *graph);

MUST_CHECK bool exported_dot_read(const struct reading *reading, const struct dot_graph *graph,
                                  struct error *error);

#endif
