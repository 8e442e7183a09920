#include "reduce/trace/courier.h"

#include "base/memory.h"

struct recipient {
    struct vector *incoming; /* from one worker */
    size_t item_size;
    notice_taker *take;
    void *context;
};

struct courier courier_make(struct team *team, const uint32_t *workers, uint64_t *received_bytes)
{
    size_t size = (size_t)team_size(team);
    struct courier courier = {
        .team = team,
        .workers = workers,
        .received_bytes = received_bytes,
        .outgoing = allocate(size, sizeof(struct vector)),
        .spans = allocate(size, sizeof(struct span)),
        .incoming = VECTOR_OF(char),
    };

    for (size_t worker = 0; worker < size; worker++) {
        courier.outgoing[worker] = VECTOR_OF(char);
    }
    return courier;
}

void courier_free(struct courier *courier)
{
    free(courier->outgoing);
    free(courier->spans);
    vector_free(&courier->incoming);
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

void courier_exchange(struct courier *courier, struct notices *notices, notice_taker *take,
                      void *context)
{
    struct recipient recipient = {&courier->incoming, notices->item_size, take, context};
    int size = team_size(courier->team);

    notices_take(notices, courier->workers, courier->outgoing);
    for (int worker = 0; worker < size; worker++) {
        courier->spans[worker] =
            (struct span){courier->outgoing[worker].items, courier->outgoing[worker].count};
    }
    *courier->received_bytes += team_exchange(courier->team, courier->spans, make_room, &recipient);
    hand_over(&recipient);

    /* If they were kept, each would in time grow to the size of a whole exchange. */
    for (int worker = 0; worker < size; worker++) {
        vector_free(&courier->outgoing[worker]);
    }
}

void courier_deliver(struct courier *courier, struct notices *notices, notice_taker *take,
                     void *context)
{
    while (team_combine_one(courier->team, TEAM_MAX, notices_are_waiting(notices)) > 0) {
        courier_exchange(courier, notices, take, context);
    }
}
