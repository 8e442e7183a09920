/* The records of the threads that one worker owns: the batches of an external sort, in a spool.
 *
 * A batch is what one round of one reader holds for this owner. It is its size, as a uint64_t, and
 * then segments in thread order, each after its header. Reading the threads in order therefore
 * passes through each batch once, and needs memory for each batch, not each segment.
 */
#ifndef SHARDPROF_TRACE_SORT_SHARD_H
#define SHARDPROF_TRACE_SORT_SHARD_H

#include "trace/sort/splitter.h"

struct shard {
    struct spool *spool; /* borrowed */
    struct vector batches;
    uint64_t batches_end;
    bool is_last_pass;
    size_t released_batches;
    struct vector segments[LANE_COUNT]; /* of the selected thread's group */

    /* If threads share their lanes. */
    struct splitter *splitter;
    uint32_t first_thread; /* that this worker owns, where its first group begins */
    uint32_t group_start;  /* of the selected thread */
    uint32_t tag;
    bool is_split[LANE_COUNT];
};

/* The segments of one lane of one thread, in the order of segment_compare(). */
struct thread_segments {
    struct spool *spool;
    const struct vector *list;
};

struct shard shard_make(struct spool *spool);
void shard_free(struct shard *shard);

/* Says that the segments will be those of groups, and takes over the splitter. */
void shard_expect_groups(struct shard *shard, uint32_t first_thread, struct splitter *splitter);

/* Takes note of the whole batches that were added to the spool since the last call. */
void shard_find_batches(struct shard *shard);

/* Starts a pass over the threads. */
void shard_rewind(struct shard *shard);

/* Starts the last, which wants no halves of messages. It gives back the memory of the batches that
 * it leaves behind, as it does where the input comes thread by thread.
 */
void shard_begin_last_pass(struct shard *shard);

/* Within a pass, threads must rise. */
void shard_select(struct shard *shard, uint32_t thread);

/* Of the selected thread, and valid until the next is selected. */
struct thread_segments shard_segments(struct shard *shard, enum lane lane);

/* Whether its scratch files have worked so far. */
MUST_CHECK bool shard_check(struct shard *shard, struct error *error);

#endif
