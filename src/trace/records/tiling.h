/* Stretches of time that follow each other from 0, and the threads' useful time in each.
 *
 * There can be more of them than fit in memory. A thread costs time for its bursts, and none for
 * the tiles that it sleeps or computes right through.
 */
#ifndef SHARDPROF_TRACE_RECORDS_TILING_H
#define SHARDPROF_TRACE_RECORDS_TILING_H

#include "base/packing.h"
#include "base/paged_array.h"
#include "trace/records/windows.h"

struct tile {
    uint64_t end;
    uint64_t useful_sum;
    uint64_t useful_max;
    int64_t cover_change; /* in the number of bursts that cover it whole, from the tile before */
};

struct tiling {
    struct paged_array tiles;
    uint64_t count;
    uint64_t end; /* of the last */

    /* The tile that the visited thread is in, and its useful time there. */
    uint64_t current;
    uint64_t current_end;
    uint64_t useful;
    uint64_t reached; /* the end of its latest burst */

    uint64_t merged; /* tiles that were packed or merged so far */
};

/* The storage is borrowed, and the tiling takes half of its memory at most. */
struct tiling tiling_make(struct storage *storage);
void tiling_free(struct tiling *tiling);

/* Adds a tile, which is empty if `end` is not past the last. */
void tiling_add(struct tiling *tiling, uint64_t end);

struct interval tiling_span(struct tiling *tiling, uint64_t index);

/* A thread's bursts come in the order of their starts, and end within the tiles. Time in which
 * they overlap counts once.
 */
void tiling_begin_thread(struct tiling *tiling);
void tiling_add_bursts(struct tiling *tiling, const struct interval *bursts, size_t count);
void tiling_end_thread(struct tiling *tiling);

/* After this worker's last thread, completes the tiles' sums and maxima. */
void tiling_settle(struct tiling *tiling);

/* Appends the next of the settled tiles, and returns whether more follow. */
bool tiling_pack(struct tiling *tiling, struct vector *bytes);

/* Adds what another worker has packed, in the order in which it did. */
void tiling_merge(struct tiling *tiling, struct unpacker *bytes);

static inline struct tile *tiling_at(struct tiling *tiling, uint64_t index)
{
    return paged_array_at(&tiling->tiles, index);
}

#endif
