/* What the steps of the replay signal and await. The top bits of an id say of which sort it is, and
 * are 0 for those of messages.
 */
#ifndef SHARDPROF_TRACE_REPLAY_IDS_H
#define SHARDPROF_TRACE_REPLAY_IDS_H

#include <stdbool.h>
#include <stdint.h>

#define OPERATION_ID_BIT ((uint64_t)1 << 63)
#define ORDERED_ID_BIT ((uint64_t)1 << 62)

enum {
    TURN_BITS = 36 /* so many calls of one rank are terabytes of trace */
};

static inline uint64_t id_of_operation(uint32_t group, uint64_t turn)
{
    return OPERATION_ID_BIT | (uint64_t)group << TURN_BITS | turn;
}

/* `number` counts the ordered calls of the rank. */
static inline uint64_t id_of_ordered_call(uint32_t rank, uint64_t number)
{
    return ORDERED_ID_BIT | (uint64_t)rank << TURN_BITS | number;
}

static inline bool id_is_operation(uint64_t id)
{
    return (id & OPERATION_ID_BIT) != 0;
}

static inline uint32_t group_of_id(uint64_t id)
{
    return (uint32_t)((id & ~OPERATION_ID_BIT) >> TURN_BITS);
}

#endif
