/* The phases of a run, which follow each other from 0 to its end, and its loops' iterations. */
#ifndef SHARDPROF_TRACE_RECORDS_PHASES_H
#define SHARDPROF_TRACE_RECORDS_PHASES_H

#include "base/arena.h"
#include "trace/records/tiling.h"

enum phase_counter {
    PHASE_INSTRUCTIONS,
    PHASE_CYCLES,
    PHASE_COUNTERS,
};

struct phase {
    struct interval span;
    uint64_t first_tile;
    uint64_t iterations; /* 0 outside a loop */
    const char *marker;
    uint64_t counts[PHASE_COUNTERS]; /* in useful time, from the analyses; UINT64_MAX if unknown */
};

struct phases {
    struct vector list;
    struct tiling tiles; /* one for each iteration, and one for each phase that is no loop */
    struct storage *storage;
    struct arena texts;
    const char *no_loop; /* why there is none, or NULL */
};

/* `scratch` is borrowed. Freeing returns how many bytes were spilled there. */
struct phases phases_make(size_t budget, const char *scratch);
uint64_t phases_free(struct phases *phases);

/* Whether the scratch files have worked so far. */
MUST_CHECK bool phases_check(const struct phases *phases, struct error *error);

/* Phases are built in the order of time, and a time that runs backwards is moved up. The marker is
 * copied. A loop needs at least one iteration.
 */
void phases_begin_loop(struct phases *phases, uint64_t start, const char *marker);
void phases_end_iteration(struct phases *phases, uint64_t end);
void phases_finish(struct phases *phases, uint64_t duration);

/* The loop that lasts longest, or NULL. */
const struct phase *phases_main_loop(const struct phases *phases);

/* For another worker: appends the loops' next pieces, from `*next_tile` on, and moves that on.
 * Nothing is appended after the last.
 */
void phases_pack(struct phases *phases, uint64_t *next_tile, struct vector *bytes);
void phases_add_packed(struct phases *phases, const struct vector *bytes);

#endif
