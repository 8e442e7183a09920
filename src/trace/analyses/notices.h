/* Small items of one size, each addressed to a rank, that wait to go to the worker that has it.
 *
 * This is how code that knows no MPI talks to other workers: the driver delivers them.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_NOTICES_H
#define SHARDPROF_TRACE_ANALYSES_NOTICES_H

#include "base/storage.h"

struct notices {
    struct storage *storage; /* borrowed */
    struct spool *spool;
    size_t item_size;
    uint64_t taken; /* bytes of the spool */
};

/* `item_size` is a multiple of 8. */
struct notices notices_make(struct storage *storage, size_t item_size);
void notices_free(struct notices *notices);

void notices_post(struct notices *notices, uint32_t rank, const void *item);

static inline bool notices_are_waiting(const struct notices *notices)
{
    return notices->taken < spool_size(notices->spool);
}

/* Moves a bounded number of the oldest to outgoing[workers[rank]], each a VECTOR_OF(char). */
void notices_take(struct notices *notices, const uint32_t *workers, struct vector *outgoing);

#endif
