/* Parts the records of a group of threads (trace/records/lanes.h) into segments of each thread.
 *
 * This is the second pass of a distribution sort. It is made for one group and one lane at a time,
 * when they are asked for, so that its output is small and always reuses the same memory.
 */
#ifndef SHARDPROF_TRACE_SORT_SPLITTER_H
#define SHARDPROF_TRACE_SORT_SPLITTER_H

#include "trace/sort/segment.h"

struct splitter {
    struct spool *spool; /* borrowed: holds the segments that are made */
    uint32_t group_size;
    size_t piece_size;       /* of the records that are parted at once */
    struct vector *segments; /* for each lane, for each thread of the group */

    struct vector tags;
    struct vector records;
    struct vector parted;
    struct vector ends; /* of size_t: of each thread's records in `parted` */
    struct vector bytes;
    struct sorter sorter;
};

/* Its buffers take about twice `budget`. Destroying accepts NULL. */
struct splitter *splitter_create(struct spool *spool, uint32_t group_size,
                                 size_t budget) NEVER_NULL;
void splitter_destroy(struct splitter *splitter);

/* Forgets all segments, before the next group. */
void splitter_clear(struct splitter *splitter);

/* Takes the group's tagged segments of one lane, which lie in `source` and are in sequence. */
void splitter_split(struct splitter *splitter, struct spool *source, enum lane lane,
                    const struct vector *tagged);

/* Of a lane that has been split, in the order of segment_compare(). */
struct vector *splitter_segments(const struct splitter *splitter, enum lane lane,
                                 uint32_t tag) NEVER_NULL;

#endif
