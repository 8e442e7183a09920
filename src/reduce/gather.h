/* Moves the rows of every worker's outbox into the result, which worker 0 writes.
 *
 * A dataset's size must be known before its first row is written. So worker 0 takes a window of
 * ranks at a time: it asks the workers that hold rows of them for their sizes, and then for the
 * rows. What it holds grows neither with the ranks nor with the workers.
 */
#ifndef SHARDPROF_REDUCE_GATHER_H
#define SHARDPROF_REDUCE_GATHER_H

#include "reduce/job.h"
#include "store/flat_writer.h"

/* Collective. Empties the outboxes. Only worker 0 has the writers, and `flat` only if the ranks'
 * tables are to go through it.
 */
MUST_CHECK bool gather(struct job *job, struct writer *writer, struct flat_writer *flat,
                       struct error *error);

#endif
