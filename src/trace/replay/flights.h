/* Signals and operations of which the replay has seen a part: a hash table that forgets each when
 * its last part is played, so that its size follows what is in flight. It spills past its budget.
 */
#ifndef SHARDPROF_TRACE_REPLAY_FLIGHTS_H
#define SHARDPROF_TRACE_REPLAY_FLIGHTS_H

#include "base/hash.h"
#include "base/paged_array.h"

struct flight {
    uint64_t id; /* never 0 */

    /* The latest part so far. */
    uint64_t time;
    uint32_t stretch;

    int32_t missing;  /* parts; below 0 while signals are ahead of their await */
    uint32_t holders; /* members on this worker that have not left the operation */
    uint32_t waiter;  /* the first of a list of players, plus 1 */
};

struct flights {
    struct paged_array slots;
    size_t divisor;
    uint64_t slot_count;
    uint64_t count;
    uint64_t found; /* the slot that was looked up last */
};

/* It takes a `divisor`th of the memory, and twice that while it grows. */
struct flights flights_make(struct storage *storage, size_t divisor);
void flights_free(struct flights *flights);
void flights_grow(struct flights *flights);

static inline uint64_t flights_home_of(const struct flights *flights, uint64_t id)
{
    return hash_mix(id) & (flights->slot_count - 1);
}

/* The slot that holds the id, or the empty one where it belongs. Valid until the next call. */
static inline struct flight *flights_slot_of(struct flights *flights, uint64_t id)
{
    for (uint64_t slot = flights_home_of(flights, id);;
         slot = (slot + 1) & (flights->slot_count - 1)) {
        struct flight *flight = paged_array_at(&flights->slots, slot);
        if (flight->id == id || flight->id == 0) {
            flights->found = slot;
            return flight;
        }
    }
}

/* A new one is zero but for its id. Valid until the next call. */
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

/* Removes the one that was entered last. Later entries move back into the hole, unless that would
 * put them before their home.
 */
static inline void flights_remove(struct flights *flights)
{
    uint64_t mask = flights->slot_count - 1;
    uint64_t hole = flights->found;

    for (uint64_t slot = (hole + 1) & mask;; slot = (slot + 1) & mask) {
        struct flight later = *(const struct flight *)paged_array_at(&flights->slots, slot);
        if (later.id == 0) {
            break;
        }
        if (((slot - flights_home_of(flights, later.id)) & mask) >= ((slot - hole) & mask)) {
            *(struct flight *)paged_array_at(&flights->slots, hole) = later;
            hole = slot;
        }
    }
    *(struct flight *)paged_array_at(&flights->slots, hole) = (struct flight){0};
    flights->count--;
}

#endif
