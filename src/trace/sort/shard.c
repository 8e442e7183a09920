#include "trace/sort/shard.h"

#include "base/integers.h"

enum {
    BLOCK_RECORDS = 128
};

struct batch {
    uint64_t begin;
    uint64_t end;
    struct segment next; /* its count is 0 past the last */
};

struct block_layout shard_layout(enum lane lane)
{
    static const uint32_t rising_besides_time[LANE_COUNT] = {
        [LANE_STATES] = RISING(struct state, end),
        [LANE_MESSAGES] = RISING(struct message_end, partner_time),
        [LANE_WHOLE_STATES] = RISING(struct whole_record, value),
        [LANE_WHOLE_MESSAGES] = RISING(struct whole_message, physical_send) |
                                RISING(struct whole_message, logical_receive) |
                                RISING(struct whole_message, physical_receive),
    };

    return (struct block_layout){record_size(lane), BLOCK_RECORDS,
                                 RISING(struct event, time) | rising_besides_time[lane]};
}

struct shard shard_make(struct spool *spool)
{
    struct shard shard = {.spool = spool, .batches = VECTOR_OF(struct batch)};

    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        shard.segments[lane] = VECTOR_OF(struct segment);
    }
    return shard;
}

void shard_free(struct shard *shard)
{
    vector_free(&shard->batches);
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        vector_free(&shard->segments[lane]);
    }
}

void shard_find_batches(struct shard *shard)
{
    while (shard->batches_end < spool_size(shard->spool)) {
        uint64_t size = 0;
        uint64_t begin = shard->batches_end + sizeof size;

        spool_read(shard->spool, shard->batches_end, sizeof size, &size);
        if (size == 0) {
            return; /* the scratch file has failed */
        }
        shard->batches_end = begin + size;
        vector_append(&shard->batches, &(struct batch){.begin = begin, .end = shard->batches_end},
                      1);
    }
}

static void read_next(struct shard *shard, struct batch *batch, uint64_t offset)
{
    batch->next = (struct segment){.offset = offset + sizeof batch->next.header};
    if (offset < batch->end) {
        spool_read(shard->spool, offset, sizeof batch->next.header, &batch->next.header);
    }
}

void shard_rewind(struct shard *shard)
{
    for (size_t i = 0; i < shard->batches.count; i++) {
        struct batch *batch = vector_at(&shard->batches, i);
        read_next(shard, batch, batch->begin);
    }
}

static int compare_segments(const void *left, const void *right)
{
    const struct segment_header *a = left;
    const struct segment_header *b = right;

    return a->first_time != b->first_time ? THREE_WAY(a->first_time, b->first_time)
                                          : THREE_WAY(a->sequence, b->sequence);
}

void shard_select(struct shard *shard, uint32_t thread)
{
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        shard->segments[lane].count = 0;
    }
    for (size_t i = 0; i < shard->batches.count; i++) {
        struct batch *batch = vector_at(&shard->batches, i);
        const struct segment_header *header = &batch->next.header;

        while (header->count > 0 && header->thread <= thread) {
            if (header->thread == thread) {
                vector_append(&shard->segments[header->lane], &batch->next, 1);
            }
            read_next(shard, batch, batch->next.offset + header->size);
        }
    }
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        vector_sort(&shard->segments[lane], compare_segments);
    }
}
