/* Finds the call or function in which a rank's first thread spends most of each bin.
 *
 * A moment belongs to the thread's MPI call if it is in one, or else to the function of its OpenMP
 * region, or else to its innermost user function.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_MAIN_CALLS_H
#define SHARDPROF_TRACE_ANALYSES_MAIN_CALLS_H

#include "trace/analyses/analysis.h"

struct main_calls;

/* `edges` are those of the bins, in analysed time, and borrowed. */
struct main_calls *main_calls_create(const struct analysis_setup *setup, const uint64_t *edges);
void main_calls_destroy(struct main_calls *calls);

/* Takes a first thread's slices in order. The last one posts the rank's `main_calls`. */
void main_calls_visit(struct main_calls *calls, const struct slice *slice);

#endif
