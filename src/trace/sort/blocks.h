/* Fixed-size records, packed in blocks to about a third of their size.
 *
 * Fresh memory, scratch files and the network all cost more for each byte than packing does. A
 * record is taken as 32-bit words. A word that rises from record to record, like a time, is
 * replaced by its rise, and any other by the bits in which it differs from the block's first. Each
 * block then keeps only as many bytes of a word as its largest needs:
 *
 *     the first record, whole | a width of 0 to 4 for each word | the other records, narrowed
 */
#ifndef SHARDPROF_TRACE_SORT_BLOCKS_H
#define SHARDPROF_TRACE_SORT_BLOCKS_H

#include "base/spool.h"
#include "trace/sort/block_layout.h"

/* Appends the records to a VECTOR_OF(char). */
void blocks_pack(const struct block_layout *layout, const void *records, size_t count,
                 struct vector *bytes);

/* Blocks that lie one after another in a spool. */
struct packed_records {
    uint64_t offset;
    uint64_t size;
    uint64_t count;
};

/* Unpacks whole blocks from the start of `unread`, which then holds the rest. `most` is at least a
 * block's count or all that is left, and `records` has room for that many and BLOCK_SLACK bytes.
 * `buffer` is a VECTOR_OF(char) for spilled bytes. Returns the count, which is 0 only at the end.
 */
size_t blocks_unpack(const struct block_layout *layout, struct spool *spool,
                     struct packed_records *unread, size_t most, void *records,
                     struct vector *buffer);

#endif
