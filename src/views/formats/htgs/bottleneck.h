/* The task that holds up an HTGS graph, in words. */
#ifndef SHARDPROF_VIEWS_FORMATS_HTGS_BOTTLENECK_H
#define SHARDPROF_VIEWS_FORMATS_HTGS_BOTTLENECK_H

#include "views/formats/htgs/graph.h"
#include "views/profile/findings.h"

/* All tasks run at once, so it is the one whose threads compute longest. If the file hides that, it
 * is the one with the longest queue. NULL if it hides both.
 */
const struct task_row *htgs_bottleneck(const struct task_graph *graph);

/* Appends what there is to say of it, and of any task that mostly waits for memory, to a
 * VECTOR_OF(struct profile_finding). Losses are in microseconds.
 */
void htgs_findings(const struct task_graph *graph, struct vector *findings, struct arena *texts);

#endif
