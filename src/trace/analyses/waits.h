/* Time that ranks waited for late partners, as measured: each rank's `waits`, and /late_ranks. */
#ifndef SHARDPROF_TRACE_ANALYSES_WAITS_H
#define SHARDPROF_TRACE_ANALYSES_WAITS_H

#include "base/map.h"
#include "base/outbox.h"
#include "base/packing.h"
#include "trace/records/labels.h"

struct waiting_call {
    uint32_t rank;
    uint32_t type;
    uint32_t value;
};

struct waits {
    struct map by_partner;
    struct map partner_counts; /* for each rank and call */
    struct map by_rank;
};

struct waits waits_make(void);

/* Leaves them empty and usable. */
void waits_free(struct waits *waits);

/* A time of 0 adds nothing. */
void waits_add(struct waits *waits, struct waiting_call call, uint32_t late_rank, uint64_t time);

/* Merging adds all that was packed. */
void waits_pack(const struct waits *waits, struct vector *bytes);
void waits_merge(struct waits *waits, struct unpacker *bytes);

void waits_post(struct waits *waits, const struct labels *labels, struct outbox *outbox);

#endif
