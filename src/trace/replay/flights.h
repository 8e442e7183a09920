/* Messages of which the replay has seen some ends but not all: a hash table that forgets each when
 * its last end is played, so that its size follows the messages in flight.
 */
#ifndef SHARDPROF_TRACE_REPLAY_FLIGHTS_H
#define SHARDPROF_TRACE_REPLAY_FLIGHTS_H

#include <stdbool.h>

#include "base/compiler.h"
#include "base/hash.h"

/* The sender's part in a message, or the receiver's. */
struct side {
    uint64_t ready_time; /* on the ideal network, once it is ready */
    uint32_t waiter;     /* the player, while it waits for the other side */
    bool is_ready;
    bool is_waiting;
    bool has_ended;
};

struct flight {
    uint64_t id; /* never 0 */
    struct side sides[2];
};

/* A zeroed struct is empty. */
struct flights {
    struct flight *slots;
    size_t slot_count;
    size_t count;
};

void flights_free(struct flights *flights);
void flights_grow(struct flights *flights);

static inline size_t flights_home_of(const struct flights *flights, uint64_t id)
{
    return hash_mix(id) & (flights->slot_count - 1);
}

/* The slot that holds the message, or the empty one where it belongs. */
static inline struct flight *flights_slot_of(const struct flights *flights, uint64_t id)
{
    size_t slot = flights_home_of(flights, id);

    while (flights->slots[slot].id != 0 && flights->slots[slot].id != id) {
        slot = (slot + 1) & (flights->slot_count - 1);
    }
    return &flights->slots[slot];
}

/* A new one is zero but for its id. Valid until the next is entered or removed. */
static inline struct flight *flights_enter(struct flights *flights, uint64_t id)
{
    if (UNLIKELY(2 * flights->count >= flights->slot_count)) {
        flights_grow(flights);
    }

    struct flight *flight = flights_slot_of(flights, id);
    flights->count += flight->id == 0;
    flight->id = id;
    return flight;
}

/* Later entries move back into the hole, unless that would put them before their home. */
static inline void flights_remove(struct flights *flights, const struct flight *flight)
{
    struct flight *slots = flights->slots;
    size_t mask = flights->slot_count - 1;
    size_t hole = (size_t)(flight - slots);

    for (size_t slot = (hole + 1) & mask; slots[slot].id != 0; slot = (slot + 1) & mask) {
        if (((slot - flights_home_of(flights, slots[slot].id)) & mask) >= ((slot - hole) & mask)) {
            slots[hole] = slots[slot];
            hole = slot;
        }
    }
    slots[hole] = (struct flight){0};
    flights->count--;
}

#endif
