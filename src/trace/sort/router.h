/* Turns a round's lanes into one batch for each owner: trace/sort/shard.h. */
#ifndef SHARDPROF_TRACE_SORT_ROUTER_H
#define SHARDPROF_TRACE_SORT_ROUTER_H

#include "trace/records/lanes.h"
#include "trace/sort/owners.h"
#include "trace/sort/segment.h"

struct router {
    const struct owners *owners;
    struct vector *outgoing; /* a VECTOR_OF(char) of batches for each worker */
    size_t *batch_starts;    /* in each of those */
    struct sorter sorter;
};

struct router router_make(const struct owners *owners);
void router_free(struct router *router);

/* Adds the batches of these lanes to the outgoing ones. It may reorder
 * them.
 */
void router_pack(struct router *router, const struct lanes *lanes, uint64_t sequence);

/* Empties the outgoing batches, once they are sent. */
void router_clear(struct router *router);

#endif
