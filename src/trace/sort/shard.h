/* The records of the threads that one worker owns: an external sort's runs, in a spool.
 *
 * A run is what one stretch of the file holds for this owner. It is its size, as a uint64_t, and
 * segments in thread order, and a segment is one lane of one thread, sorted by time and packed.
 * Reading the threads in order therefore passes through each run once, and needs memory for each
 * run, not each segment.
 */
#ifndef SHARDPROF_TRACE_SORT_SHARD_H
#define SHARDPROF_TRACE_SORT_SHARD_H

#include "trace/records/records.h"
#include "trace/sort/blocks.h"

/* Precedes the segment's records. */
struct segment_header {
    uint32_t thread;
    uint32_t lane;
    uint64_t sequence; /* of the stretch: records with equal times keep the order of the file */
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
    struct vector runs;
    uint64_t runs_end;
    struct vector segments[LANE_COUNT]; /* of the selected thread, by first time and sequence */
};

/* How a lane's records are packed. */
struct block_layout shard_layout(enum lane lane);

struct shard shard_make(struct spool *spool);
void shard_free(struct shard *shard);

/* Takes note of the whole runs that were added to the spool since the last call. */
void shard_find_runs(struct shard *shard);

/* Starts a pass over the threads. */
void shard_rewind(struct shard *shard);

/* Fills `segments` for a thread. Within a pass, threads must rise. */
void shard_select(struct shard *shard, uint32_t thread);

#endif
