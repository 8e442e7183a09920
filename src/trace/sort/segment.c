#include "trace/sort/segment.h"

#include "base/integers.h"

enum {
    BLOCK_RECORDS = 128,
    MOVES_PER_RECORD = 16, /* what insertion sort may spend before it gives up */
};

struct sort_key {
    uint64_t time;
    size_t index;
};

struct sorter sorter_make(void)
{
    return (struct sorter){VECTOR_OF(struct sort_key), VECTOR_OF(char)};
}

void sorter_free(struct sorter *sorter)
{
    vector_free(&sorter->keys);
    vector_free(&sorter->sorted);
}

struct block_layout segment_layout(enum lane lane)
{
    static const uint32_t rising_besides_time[LANE_COUNT] = {
        [LANE_STATES] = RISING(struct state, end),
        [LANE_MESSAGES] = RISING(struct message_end, partner_time),
        [LANE_HALVES] =
            RISING(struct message_half, logical_time) | RISING(struct message_half, physical_time),
        [LANE_WHOLE_STATES] = RISING(struct whole_record, value),
        [LANE_WHOLE_MESSAGES] = RISING(struct whole_message, physical_send) |
                                RISING(struct whole_message, logical_receive) |
                                RISING(struct whole_message, physical_receive),
    };

    return (struct block_layout){record_size(lane), BLOCK_RECORDS,
                                 RISING(struct event, time) | rising_besides_time[lane],
                                 lane == LANE_STATES};
}

static int compare_keys(const void *left, const void *right)
{
    const struct sort_key *a = left;
    const struct sort_key *b = right;

    return a->time != b->time ? THREE_WAY(a->time, b->time) : THREE_WAY(a->index, b->index);
}

/* The first record from `next` on that is earlier than the one before it, or `count`. */
static size_t find_early(const char *records, size_t size, size_t count, size_t next)
{
    uint64_t latest = record_time(records, size, next - 1);

#pragma GCC unroll 4
    for (; next < count; next++) {
        uint64_t time = record_time(records, size, next);
        if (time < latest) {
            break;
        }
        latest = time;
    }
    return next;
}

/* In real traces a record is at most a few places off, and then insertion takes linear time.
 * Otherwise this gives up and returns false. Either way, equal times keep their order.
 */
static bool sort_by_insertion(char *records, size_t size, size_t count)
{
    size_t moves = 0;

    for (size_t i = find_early(records, size, count, 1); i < count;
         i = find_early(records, size, count, i + 1)) {
        uint64_t time = record_time(records, size, i);
        char held[BLOCK_WORDS * sizeof(uint32_t)];
        size_t place = i;

        while (place > 0 && record_time(records, size, place - 1) > time) {
            place--;
        }
        moves += i - place;
        if (moves > MOVES_PER_RECORD * count) {
            return false;
        }
        memcpy(held, records + i * size, size);
        memmove(records + (place + 1) * size, records + place * size, (i - place) * size);
        memcpy(records + place * size, held, size);
    }
    return true;
}

/* The records in time order, stable: themselves, or a copy that lasts until the next call. */
static const char *sort_records(struct sorter *sorter, char *records, size_t size, size_t count)
{
    if (sort_by_insertion(records, size, count)) {
        return records;
    }
    sorter->keys.count = 0;
    sorter->sorted.count = 0;

    struct sort_key *keys = vector_extend(&sorter->keys, count);
    char *sorted = vector_extend(&sorter->sorted, count * size);
    for (size_t i = 0; i < count; i++) {
        keys[i] = (struct sort_key){record_time(records, size, i), i};
    }
    vector_sort(&sorter->keys, compare_keys);
    for (size_t i = 0; i < count; i++) {
        memcpy(sorted + i * size, records + keys[i].index * size, size);
    }
    return sorted;
}

void segment_pack(struct sorter *sorter, struct segment_header *header, char *records,
                  struct vector *bytes)
{
    struct block_layout layout = segment_layout(header->lane);
    const char *sorted = sort_records(sorter, records, layout.record_size, header->count);
    size_t start = bytes->count;

    blocks_pack(&layout, sorted, header->count, bytes);
    header->size = bytes->count - start;
    header->first_time = record_time(sorted, layout.record_size, 0);
}

int segment_compare(const void *left, const void *right)
{
    const struct segment_header *a = left;
    const struct segment_header *b = right;

    return a->first_time != b->first_time ? THREE_WAY(a->first_time, b->first_time)
                                          : THREE_WAY(a->sequence, b->sequence);
}
