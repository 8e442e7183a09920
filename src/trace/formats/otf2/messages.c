#include "trace/formats/otf2/messages.h"

enum {
    MOST_UNSETTLED = 1 << 10
};

/* When a send or a receive was posted. */
struct posting {
    uint64_t order; /* about its time, but never the same twice on a thread */
    uint64_t call_start;
};

struct request {
    uint64_t id;
    struct posting posting;
};

struct thread_messages messages_make(struct activity *activity,
                                     struct archive_communicators *communicators)
{
    return (struct thread_messages){
        .activity = activity,
        .communicators = communicators,
        .requests = MAP_OF(struct request, uint64_t),
        .received = VECTOR_OF(struct message_half),
    };
}

void messages_free(struct thread_messages *messages)
{
    map_free(&messages->requests);
    vector_free(&messages->received);
}

static struct posting post_now(struct thread_messages *messages)
{
    const struct activity *activity = messages->activity;
    uint64_t order = larger(activity->time, messages->next_order);

    messages->next_order = order + 1;
    return (struct posting){order, activity->call != NULL ? activity->call_start : activity->time};
}

/* Who is at the other end, and the number of the communicator. */
struct route {
    uint32_t partner;
    uint32_t communicator;
};

static inline bool find_route(struct thread_messages *messages, struct envelope envelope,
                              struct route *route)
{
    const struct archive_communicator *communicator =
        communicators_find(messages->communicators, envelope.communicator);
    int64_t partner =
        communicator == NULL
            ? NO_PARTNER
            : communicators_partner(messages->communicators, communicator,
                                    messages->activity->location.rank, envelope.partner);

    if (partner == NO_PARTNER) {
        messages->without_partner++;
        return false;
    }
    *route = (struct route){(uint32_t)partner, communicator->number};
    return true;
}

/* As of a send. */
static inline void fill_half(struct message_half *half, const struct activity *activity,
                             struct envelope envelope, struct route route, struct posting posting)
{
    *half = (struct message_half){
        .order = posting.order,
        .logical_time = posting.call_start,
        .physical_time = activity->time,
        .size = envelope.size,
        .sender = activity->location.rank,
        .thread = activity->location.thread,
        .communicator = route.communicator,
        .tag = envelope.tag,
    };
}

static inline struct message_half *add_half(struct recorder *recorder, uint32_t receiver)
{
    struct location location = recorder_locate(recorder, receiver, 0, 0);

    return recorder_extend(recorder, &location, LANE_HALVES);
}

void messages_send(struct thread_messages *messages, struct envelope envelope)
{
    const struct activity *activity = messages->activity;
    struct posting posting = post_now(messages);
    struct route route;

    if (find_route(messages, envelope, &route)) {
        fill_half(add_half(activity->recorder, route.partner), activity, envelope, route, posting);
    }
}

/* A moment at which one call ends and the next begins belongs to the next. So a receive that a
 * coarse clock puts there is moved back into its own call.
 */
void messages_settle(struct thread_messages *messages, uint64_t next_call)
{
    const struct activity *activity = messages->activity;
    struct message_half *halves = messages->received.items;

    for (size_t i = 0; i < messages->received.count; i++) {
        if (halves[i].physical_time == next_call && next_call > activity->call_start) {
            halves[i].physical_time--;
        }
        *add_half(activity->recorder, activity->location.rank) = halves[i];
    }
    messages->received.count = 0;
}

static void complete(struct thread_messages *messages, struct envelope envelope,
                     struct posting posting)
{
    struct route route;

    if (messages->received.count == MOST_UNSETTLED) {
        messages_settle(messages, UINT64_MAX);
    }
    if (find_route(messages, envelope, &route)) {
        struct message_half *half = vector_extend(&messages->received, 1);

        fill_half(half, messages->activity, envelope, route, posting);
        half->sender = route.partner;
        half->is_receive = true;
    }
}

void messages_receive(struct thread_messages *messages, struct envelope envelope)
{
    complete(messages, envelope, post_now(messages));
}

void messages_begin_request(struct thread_messages *messages, uint64_t request)
{
    struct map *requests = &messages->requests;

    *(struct request *)map_entry_at(requests, MAP_SLOT(requests, &request)) =
        (struct request){request, post_now(messages)};
}

/* Forgets the request. Returns false if the thread did not begin it. */
static bool take_request(struct thread_messages *messages, uint64_t id, struct posting *posting)
{
    uint32_t *slot = MAP_SLOT(&messages->requests, &id);

    if (*slot == 0) {
        return false;
    }
    *posting = ((const struct request *)map_entry_at(&messages->requests, slot))->posting;
    map_remove_at(&messages->requests, slot);
    return true;
}

void messages_cancel_request(struct thread_messages *messages, uint64_t request)
{
    struct posting ignored;

    take_request(messages, request, &ignored);
}

void messages_end_receive(struct thread_messages *messages, uint64_t request,
                          struct envelope envelope)
{
    struct posting posting;

    if (!take_request(messages, request, &posting)) {
        messages->without_request++;
        posting = post_now(messages);
    }
    complete(messages, envelope, posting);
}

/* The details of a call are events at its start. */
static void add_details(struct thread_messages *messages, uint64_t call_start, uint32_t id,
                        uint32_t root)
{
    const struct archive_communicator *communicator =
        communicators_find(messages->communicators, id);
    uint32_t rank = messages->activity->location.rank;

    if (communicator == NULL) {
        return;
    }

    bool is_root = root == OTF2_COLLECTIVE_ROOT_SELF ||
                   communicators_partner(messages->communicators, communicator, rank, root) == rank;
    uint64_t pairs[] = {EVENT_MPI_COMMUNICATOR,
                        communicators_use(messages->communicators, communicator, rank),
                        EVENT_MPI_ROOT, 1};
    activity_add_events(messages->activity, call_start, pairs, is_root ? 2 : 1);
}

void messages_end_collective(struct thread_messages *messages, uint64_t request,
                             uint32_t communicator, uint32_t root)
{
    struct posting posting;

    if (take_request(messages, request, &posting)) {
        add_details(messages, posting.call_start, communicator, root);
    }
}

/* Score-P also has such records in the calls that make and free communicators. */
void messages_collective(struct thread_messages *messages, uint32_t communicator, uint32_t root)
{
    const struct activity *activity = messages->activity;

    if (activity->call != NULL && activity->call->type == EVENT_MPI_COLLECTIVE) {
        add_details(messages, activity->call_start, communicator, root);
    }
}
