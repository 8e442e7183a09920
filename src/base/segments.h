/* Bytes in memory that grow up to a budget and never move: the part of a spool that is resident.
 *
 * They lie in segments that double in size, so that the address space taken follows the bytes held
 * and not the budget. `ulimit -v` and strict overcommit count all that is mapped.
 */
#ifndef SHARDPROF_BASE_SEGMENTS_H
#define SHARDPROF_BASE_SEGMENTS_H

#include <stdint.h>

#include "base/vector.h"

struct segments {
    size_t budget;
    size_t size;     /* of the bytes held */
    size_t released; /* about so many of the first */
    struct vector list;
};

struct segments segments_make(size_t budget);
void segments_free(struct segments *segments);

/* Adds `size` bytes that lie together. NULL if the budget or the system has no room for them. */
void *segments_extend(struct segments *segments, size_t size);

/* The byte at `offset`, which is less than the size. `together` is how many lie there in a row. */
char *segments_at(const struct segments *segments, size_t offset, size_t *together);

/* Gives the memory of the bytes before `offset` back to the system, a few megabytes at a time. */
void segments_release(struct segments *segments, size_t offset);

/* Leaves no bytes, and keeps the latest segment for reuse. */
void segments_clear(struct segments *segments);

#endif
