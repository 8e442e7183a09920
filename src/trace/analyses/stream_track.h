/* Reduces a stream to its track: the moments at which it starts or stops computing or transferring.
 *
 * Its states decide, if it has any, except that a kernel of NCCL or RCCL is a transfer. Otherwise
 * its events do.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_STREAM_TRACK_H
#define SHARDPROF_TRACE_ANALYSES_STREAM_TRACK_H

#include "trace/analyses/gpu_kinds.h"
#include "trace/sort/cursor.h"

enum stream_work {
    WORK_KERNEL = 1 << 0,
    WORK_TRANSFER = 1 << 1,
};

/* Their times rise, and the last has no work. */
struct PACKED track_edge {
    uint64_t time;
    uint32_t work; /* of enum stream_work, from here on */
};

/* Appends the edges of the shard's selected thread to the spool. */
void stream_track_write(struct gpu_label_cache *label_cache, struct shard *shard,
                        size_t buffer_budget, struct spool *spool);

#endif
