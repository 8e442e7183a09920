/* The records of the threads that one worker owns: an external sort's batches, in a spool.
 *
 * A batch is what one round of one reader holds for this owner. It is its size, as a uint64_t, and
 * segments in thread order, and a segment is one lane of one thread, sorted by time and packed.
 * Reading the threads in order therefore passes through each batch once, and needs memory for each
 * batch, not each segment.
 */
#ifndef SHARDPROF_TRACE_SORT_SHARD_H
#define SHARDPROF_TRACE_SORT_SHARD_H

#include "trace/records/records.h"
#include "trace/sort/blocks.h"

/* Precedes the segment's records. */
struct segment_header {
    uint32_t thread;
    uint32_t lane;
    uint64_t sequence; /* of the round: records with equal times keep the order of the input */
    uint64_t count;
    uint64_t size; /* packed */
    uint64_t first_time;
};

struct segment {
    struct segment_header header;
    uint64_t offset; /* of the records, in the spool */
};

struct shard {
    struct spool *spool; /* borrowed */
    struct vector batches;
    uint64_t batches_end;
    struct vector segments[LANE_COUNT]; /* of the selected thread, by first time and sequence */
};

/* How a lane's records are packed. */
struct block_layout shard_layout(enum lane lane);

struct shard shard_make(struct spool *spool);
void shard_free(struct shard *shard);

/* Takes note of the whole batches that were added to the spool since the last call. */
void shard_find_batches(struct shard *shard);

/* Starts a pass over the threads. */
void shard_rewind(struct shard *shard);

/* Fills `segments` for a thread. Within a pass, threads must rise. */
void shard_select(struct shard *shard, uint32_t thread);

#endif
