/* One lane of one thread in time order, merged from its segments.
 *
 * A segment is opened only when its first record is due. In a sorted trace one is open at a time,
 * and its records are handed out as they are unpacked.
 */
#ifndef SHARDPROF_TRACE_SORT_CURSOR_H
#define SHARDPROF_TRACE_SORT_CURSOR_H

#include "trace/sort/shard.h"

enum {
    LARGEST_SPAN = 1024 /* records read at once */
};

struct record_span {
    const void *records;
    size_t count;
};

struct cursor {
    struct spool *spool;
    struct vector segments;
    struct block_layout layout;
    size_t buffer_budget;
    size_t next_segment;
    struct vector open; /* a heap */
    bool has_stale_top; /* records were taken from it, so it may have to move */
    struct vector merged;
    struct vector spilled; /* packed bytes */
};

/* For the shard's selected thread. It may go on once another is selected, unless threads share
 * their lanes. The buffers of open segments take about `buffer_budget`.
 */
struct cursor cursor_open(struct shard *shard, enum lane lane, size_t buffer_budget);
void cursor_close(struct cursor *cursor);

/* The next records, valid until the next call. None after the last. */
struct record_span cursor_next(struct cursor *cursor);

/* How many of the sorted records have a time below `limit`. */
size_t record_span_count_before(struct record_span span, size_t record_size, uint64_t limit);

#endif
