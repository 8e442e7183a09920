/* The workers of one reduction, and everything that they say to each other.
 *
 * Sizes are 64-bit throughout: long messages are cut into pieces that MPI's int can count.
 * Calls marked collective must be made by every worker, in the same order. A failure of MPI
 * itself ends the job, by MPI's default handler.
 */
#ifndef SHARDPROF_PARALLEL_TEAM_H
#define SHARDPROF_PARALLEL_TEAM_H

#include <stdint.h>

#include "base/error.h"
#include "base/vector.h"

struct team;
struct team_request;

enum team_operation {
    TEAM_SUM,
    TEAM_MIN,
    TEAM_MAX,
    TEAM_OR, /* bit by bit */
};

/* What one worker's part has cost since its team was made. */
struct team_costs {
    uint64_t bytes_sent; /* to other workers, leaving out combined values and broadcasts */
    uint64_t messages_sent;
    uint64_t meetings; /* collective calls, each of which costs a cluster at least one latency */
    uint64_t cpu_ns;   /* outside MPI's calls, in which a waiting worker may spin */
};

struct span {
    const void *bytes;
    size_t size;
};

int team_size(const struct team *team);
int team_worker(const struct team *team);

/* Whether this is worker 0, which plans and writes. */
bool team_leads(const struct team *team);

/* Collective. A team of those workers that are members, in their order; NULL for the others. */
struct team *team_split(struct team *team, bool is_member);

/* Collective among the part's workers. Frees it, and adds its costs to the team. Accepts NULL. */
void team_rejoin(struct team *team, struct team *part);

/* Collective. How many workers share this one's memory, itself included. */
int team_count_on_node(struct team *team);

struct team_costs team_costs(const struct team *team);

/* Collective. True if `ok` is true everywhere. Otherwise every worker gets the error with the
 * lowest order, and of those the lowest worker's.
 */
MUST_CHECK bool team_agree(struct team *team, bool ok, struct error *error);

/* Collective. Replaces each value by its sum, minimum or maximum over the workers. */
void team_combine(struct team *team, enum team_operation operation, uint64_t *values, size_t count);
uint64_t team_combine_one(struct team *team, enum team_operation operation, uint64_t value);

/* Collective. Replaces the vector's items by worker 0's. */
void team_broadcast(struct team *team, struct vector *vector);

/* Collective. Worker 0's vector gains the items of the others, in worker order. */
void team_gather(struct team *team, struct vector *vector);

/* Collective. Every worker's vector becomes the items of all, in worker order. */
void team_gather_all(struct team *team, struct vector *vector);

/* Gives room for `size` bytes from worker `source`. They are there by the next call, or by the
 * end of the exchange.
 */
typedef void *team_receiver(void *context, int source, size_t size);

/* Collective. Sends outgoing[w] to each worker w, this one included. Messages arrive one at a
 * time and in no set order, so a worker that is sent everything can spill as it goes. Empty spans
 * are not delivered. Returns how many bytes came from other workers.
 */
uint64_t team_exchange(struct team *team, const struct span *outgoing, team_receiver *receive,
                       void *context);

/* One message between two different workers. Messages of one pair arrive in order.
 * Receiving appends the items to the vector.
 */
void team_send(struct team *team, int target, const void *bytes, size_t size);
void team_receive(struct team *team, int source, struct vector *vector);

/* Like team_send(), for less than 1 GiB, but it returns at once. The bytes must stay as they are
 * until the request is done. Some transports move them only while team_is_sent() is called.
 */
struct team_request *team_start_send(struct team *team, int target, const void *bytes,
                                     size_t size) NEVER_NULL;

/* These accept NULL. Awaiting frees the request. */
bool team_is_sent(struct team_request *request);
void team_await(struct team_request *request);

#endif
