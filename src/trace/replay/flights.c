#include "trace/replay/flights.h"

#include "base/memory.h"

enum {
    FIRST_SLOT_COUNT = 512
};

void flights_free(struct flights *flights)
{
    free(flights->slots);
    *flights = (struct flights){0};
}

void flights_grow(struct flights *flights)
{
    struct flights old = *flights;

    flights->slot_count = larger(2 * old.slot_count, FIRST_SLOT_COUNT);
    flights->slots = allocate(flights->slot_count, sizeof *flights->slots);
    for (size_t i = 0; i < old.slot_count; i++) {
        if (old.slots[i].id != 0) {
            *flights_slot_of(flights, old.slots[i].id) = old.slots[i];
        }
    }
    free(old.slots);
}
