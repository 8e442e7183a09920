/* Which worker analyses which threads.
 *
 * Each worker owns consecutive threads, so the workers' rows follow each other in table order.
 * With no more workers than ranks, a worker owns whole ranks. With more, each rank gets workers of
 * its own and divides its threads among them.
 */
#ifndef SHARDPROF_TRACE_SORT_OWNERS_H
#define SHARDPROF_TRACE_SORT_OWNERS_H

#include "trace/records/header.h"

struct owners {
    const struct trace_header *header;
    int worker_count;
    uint32_t *first_threads; /* of each worker, and then the number of threads */
};

struct owners owners_make(const struct trace_header *header, int worker_count);
void owners_free(struct owners *owners);

int owners_of_thread(const struct owners *owners, uint32_t thread);

/* The workers from the owner of a rank's first thread to that of its last all own some of it. */
int owners_last_of_rank(const struct owners *owners, uint32_t rank);

/* Divides each worker's threads into groups of that size, of which its last may be smaller. Returns
 * their first threads, as a VECTOR_OF(uint32_t) for the caller to free.
 */
struct vector owners_group_starts(const struct owners *owners, uint32_t group_size);

#endif
