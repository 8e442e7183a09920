/* Finds where a rank's loops and their iterations begin and end, in a second reading.
 *
 * An iteration begins where the call before its marker ends, so it holds the computation that leads
 * to the marker. Where a step opens with an inner loop, its once-a-step calls come late: it then
 * ends with the last of these instead.
 */
#ifndef SHARDPROF_TRACE_PHASES_EDGES_H
#define SHARDPROF_TRACE_PHASES_EDGES_H

#include "trace/phases/loops.h"
#include "trace/records/phases.h"

/* Adds the loops to the phases. They were chosen from an earlier reading of this sequence, and are
 * reordered.
 */
void edges_find(struct sequence *sequence, struct vector *loops, struct phases *phases);

#endif
