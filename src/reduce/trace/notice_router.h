/* Carries notices to the workers that have their ranks. */
#ifndef SHARDPROF_REDUCE_TRACE_NOTICE_ROUTER_H
#define SHARDPROF_REDUCE_TRACE_NOTICE_ROUTER_H

#include "parallel/team.h"
#include "trace/analyses/notices.h"

/* It may post further notices. */
typedef void notice_taker(void *context, const void *notice);

struct notice_router {
    /* All borrowed. */
    struct team *team;
    const uint32_t *workers; /* by rank */
    uint64_t *received_bytes;

    struct vector *outgoing; /* for each worker */
    struct span *spans;
    struct vector incoming;
};

struct notice_router notice_router_make(struct team *team, const uint32_t *workers,
                                        uint64_t *received_bytes);
void notice_router_free(struct notice_router *router);

/* Collective. One exchange of bounded size, after which notices may still be waiting. */
void notice_router_exchange(struct notice_router *router, struct notices *notices,
                            notice_taker *take, void *context);

/* Collective. As many exchanges as it takes. */
void notice_router_deliver(struct notice_router *router, struct notices *notices,
                           notice_taker *take, void *context);

#endif
