/* A segment is some records of one lane and one thread, sorted by time and packed. */
#ifndef SHARDPROF_TRACE_SORT_SEGMENT_H
#define SHARDPROF_TRACE_SORT_SEGMENT_H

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

/* The buffers that sorting reuses. */
struct sorter {
    struct vector keys;
    struct vector sorted;
};

struct sorter sorter_make(void);
void sorter_free(struct sorter *sorter);

/* How a lane's records are packed. */
struct block_layout segment_layout(enum lane lane);

/* Appends the header's count of records to a VECTOR_OF(char), and sets its size and first time.
 * Records with equal times keep their order. The records may be reordered in place.
 */
void segment_pack(struct sorter *sorter, struct segment_header *header, char *records,
                  struct vector *bytes);

/* Orders segments by their first time, and then by sequence. */
int segment_compare(const void *left, const void *right);

#endif
