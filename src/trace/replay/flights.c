#include "trace/replay/flights.h"

enum {
    FIRST_SLOT_COUNT = 512
};

struct flights flights_make(struct storage *storage, size_t divisor)
{
    return (struct flights){
        .slots = paged_array_make(storage, divisor, sizeof(struct flight)),
        .divisor = divisor,
        .slot_count = FIRST_SLOT_COUNT,
    };
}

void flights_free(struct flights *flights)
{
    paged_array_free(&flights->slots);
}

void flights_grow(struct flights *flights)
{
    struct flights old = *flights;

    flights->slots = paged_array_make(old.slots.storage, old.divisor, sizeof(struct flight));
    flights->slot_count *= 2;
    for (uint64_t i = 0; i < old.slot_count; i++) {
        const struct flight *flight = paged_array_at(&old.slots, i);
        if (flight->id != 0) {
            *flights_slot_of(flights, flight->id) = *flight;
        }
    }
    flights_free(&old);
}
