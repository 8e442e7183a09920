/* Brings every worker's lines into the .prv, in the order of time and then of threads.
 *
 * In each round, worker 0 gets the lines that no worker can still precede, and merges them. For
 * BGZF it then deals the text out again, in whole blocks, whose edges so depend on the text alone.
 */
#ifndef SHARDPROF_CUT_COLLECT_H
#define SHARDPROF_CUT_COLLECT_H

#include "cut/outputs.h"
#include "cut/timed_lines.h"
#include "reduce/job.h"

/* Collective. `lines` merges this worker's threads. `text` is a VECTOR_OF(char) that is used up: on
 * worker 0 it holds the preamble, and on the others nothing.
 */
MUST_CHECK bool collect_lines(struct job *job, struct line_merge *lines, struct vector *text,
                              struct outputs *outputs, struct error *error);

#endif
