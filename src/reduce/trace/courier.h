/* Carries notices to the workers that have their ranks. */
#ifndef SHARDPROF_REDUCE_TRACE_COURIER_H
#define SHARDPROF_REDUCE_TRACE_COURIER_H

#include "parallel/team.h"
#include "trace/analyses/notices.h"

/* It may post further notices. */
typedef void notice_taker(void *context, const void *notice);

struct courier {
    /* All borrowed. */
    struct team *team;
    const uint32_t *workers; /* by rank */
    uint64_t *received_bytes;

    struct vector *outgoing; /* for each worker */
    struct span *spans;
    struct vector incoming;
};

struct courier courier_make(struct team *team, const uint32_t *workers, uint64_t *received_bytes);
void courier_free(struct courier *courier);

/* Collective. One exchange of bounded size, after which notices may still be waiting. */
void courier_exchange(struct courier *courier, struct notices *notices, notice_taker *take,
                      void *context);

/* Collective. As many exchanges as it takes. */
void courier_deliver(struct courier *courier, struct notices *notices, notice_taker *take,
                     void *context);

#endif
