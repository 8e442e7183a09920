/* Time that a rank waited for late partners, as measured: its table `waits`.
 *
 * This holds one rank at a time. Its waits for messages are found with its records, and wait in a
 * spool until the collectives are matched.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_WAITS_H
#define SHARDPROF_TRACE_ANALYSES_WAITS_H

#include "trace/analyses/late_ranks.h"

struct waits {
    struct map by_partner;
    struct map partner_counts; /* for each call */
    struct table rows;
    struct late_ranks late_ranks; /* this worker's parts, from all its ranks so far */
};

struct saved_waits {
    uint64_t offset;
    uint64_t count;
};

struct waits waits_make(void);

/* Leaves them empty and usable. */
void waits_free(struct waits *waits);

/* A time of 0 adds nothing, and nor does a rank that is late for itself. */
void waits_add(struct waits *waits, struct rank_and_call call, uint32_t late_rank, uint64_t time);

/* Moves the rank's waits to the end of the spool, and back. */
struct saved_waits waits_save(struct waits *waits, struct spool *spool);
void waits_restore(struct waits *waits, struct spool *spool, struct saved_waits saved);

/* Moves the rank's waits to the outbox, and adds them to `late_ranks`. */
void waits_post(struct waits *waits, const struct labels *labels, struct outbox *outbox);

#endif
