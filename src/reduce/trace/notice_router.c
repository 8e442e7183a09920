#include "reduce/trace/notice_router.h"

#include "base/memory.h"

struct recipient {
    struct vector *incoming; /* from one worker */
    size_t item_size;
    notice_taker *take;
    void *context;
};

struct notice_router notice_router_make(struct team *team, const uint32_t *workers,
                                        uint64_t *received_bytes)
{
    size_t size = (size_t)team_size(team);
    struct notice_router router = {
        .team = team,
        .workers = workers,
        .received_bytes = received_bytes,
        .outgoing = allocate(size, sizeof(struct vector)),
        .spans = allocate(size, sizeof(struct span)),
        .incoming = VECTOR_OF(char),
    };

    for (size_t worker = 0; worker < size; worker++) {
        router.outgoing[worker] = VECTOR_OF(char);
    }
    return router;
}

void notice_router_free(struct notice_router *router)
{
    free(router->outgoing);
    free(router->spans);
    vector_free(&router->incoming);
}

static void hand_over(const struct recipient *recipient)
{
    for (size_t offset = 0; offset < recipient->incoming->count; offset += recipient->item_size) {
        recipient->take(recipient->context, vector_at(recipient->incoming, offset));
    }
    recipient->incoming->count = 0;
}

static void *make_room(void *context, int source, size_t size)
{
    const struct recipient *recipient = context;

    (void)source;
    hand_over(recipient);
    return vector_extend(recipient->incoming, size);
}

void notice_router_exchange(struct notice_router *router, struct notices *notices,
                            notice_taker *take, void *context)
{
    struct recipient recipient = {&router->incoming, notices->item_size, take, context};
    int size = team_size(router->team);

    notices_take(notices, router->workers, router->outgoing);
    for (int worker = 0; worker < size; worker++) {
        router->spans[worker] =
            (struct span){router->outgoing[worker].items, router->outgoing[worker].count};
    }
    *router->received_bytes += team_exchange(router->team, router->spans, make_room, &recipient);
    hand_over(&recipient);

    /* If they were kept, each would in time grow to the size of a whole exchange. */
    for (int worker = 0; worker < size; worker++) {
        vector_free(&router->outgoing[worker]);
    }
}

void notice_router_deliver(struct notice_router *router, struct notices *notices,
                           notice_taker *take, void *context)
{
    while (team_combine_one(router->team, TEAM_MAX, notices_are_waiting(notices)) > 0) {
        notice_router_exchange(router, notices, take, context);
    }
}
