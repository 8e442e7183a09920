/* One thread's sends, receives and collectives.
 *
 * OTF2 has the two halves of a message in two locations. They are recorded as halves, and matched
 * once all workers have read theirs: trace/sort/matcher.h.
 */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_MESSAGES_H
#define SHARDPROF_TRACE_FORMATS_OTF2_MESSAGES_H

#include "trace/formats/otf2/activity.h"
#include "trace/formats/otf2/communicators.h"

/* What a record of a send or a receive says. */
struct envelope {
    uint32_t partner; /* a rank in the communicator */
    uint32_t communicator;
    uint32_t tag;
    uint64_t size;
};

struct thread_messages {
    struct activity *activity; /* both are borrowed */
    struct archive_communicators *communicators;
    struct map requests;    /* the receives and collectives that have begun */
    struct vector received; /* of struct message_half: since the latest MPI call began */
    uint64_t next_order;

    /* Repairs. */
    uint64_t without_partner;
    uint64_t without_request;
};

struct thread_messages messages_make(struct activity *activity,
                                     struct archive_communicators *communicators);
void messages_free(struct thread_messages *messages);

void messages_send(struct thread_messages *messages, struct envelope envelope);
void messages_receive(struct thread_messages *messages, struct envelope envelope);

/* A non-blocking receive or collective begins as a request, and says what it was at its end. */
void messages_begin_request(struct thread_messages *messages, uint64_t request);
void messages_cancel_request(struct thread_messages *messages, uint64_t request);
void messages_end_receive(struct thread_messages *messages, uint64_t request,
                          struct envelope envelope);
void messages_end_collective(struct thread_messages *messages, uint64_t request,
                             uint32_t communicator, uint32_t root);

/* Within a blocking collective call. */
void messages_collective(struct thread_messages *messages, uint32_t communicator, uint32_t root);

/* Records what has been received. Call it before each MPI call, with the time at which that begins,
 * and with UINT64_MAX after the thread's last event.
 */
void messages_settle(struct thread_messages *messages, uint64_t next_call);

#endif
