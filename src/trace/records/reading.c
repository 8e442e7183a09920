#include "trace/records/reading.h"

const uint64_t *reading_fill_any(struct reading_packer *packer, const uint64_t *pairs,
                                 const uint64_t *end, struct counter_reading *reading)
{
    struct counter_types types = {0};
    size_t slot = 0;

    memset(reading->slots, 0, sizeof reading->slots);
    for (; pairs < end && reading_is_counter(packer, pairs[0]); pairs += 2) {
        bool is_wide = pairs[1] > UINT32_MAX;
        if (slot + is_wide >= READING_SLOTS) {
            break;
        }
        types.slots[slot] = (uint32_t)pairs[0];
        reading->slots[slot++] = (uint32_t)pairs[1];
        if (is_wide) {
            types.slots[slot] = SLOT_HIGH_HALF;
            reading->slots[slot++] = (uint32_t)(pairs[1] >> 32);
        }
    }

    const struct counter_set *set = counter_sets_enter(&packer->counter_sets, &types);
    reading->set = set->number;
    if (set->is_plain) {
        packer->recent_set = *set;
    }
    return pairs;
}
