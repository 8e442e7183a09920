#include "trace/sort/shard.h"

#include "base/integers.h"

#define NO_GROUP UINT32_MAX

struct batch {
    uint64_t begin;
    uint64_t end;
    struct segment next; /* its count is 0 past the last */
};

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
    splitter_destroy(shard->splitter);
    vector_free(&shard->batches);
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        vector_free(&shard->segments[lane]);
    }
}

void shard_expect_groups(struct shard *shard, uint32_t first_thread, struct splitter *splitter)
{
    shard->first_thread = first_thread;
    shard->splitter = splitter;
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
    shard->group_start = NO_GROUP;
    for (size_t i = 0; i < shard->batches.count; i++) {
        struct batch *batch = vector_at(&shard->batches, i);
        read_next(shard, batch, batch->begin);
    }
}

void shard_begin_last_pass(struct shard *shard)
{
    shard_rewind(shard);
    shard->is_last_pass = true;
}

static void release_passed_batches(struct shard *shard)
{
    for (; shard->released_batches < shard->batches.count; shard->released_batches++) {
        struct batch *batch = vector_at(&shard->batches, shard->released_batches);
        const struct segment_header *header = &batch->next.header;

        while (header->count > 0 && header->lane == LANE_HALVES) {
            read_next(shard, batch, batch->next.offset + header->size);
        }
        if (header->count > 0) {
            return;
        }
        spool_release(shard->spool, batch->end);
    }
}

/* The segments of a group have no first time, and so come in sequence. */
static void find_segments(struct shard *shard, uint32_t thread)
{
    if (shard->is_last_pass) {
        release_passed_batches(shard);
    }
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
        vector_sort(&shard->segments[lane], segment_compare);
    }
}

void shard_select(struct shard *shard, uint32_t thread)
{
    if (shard->splitter == NULL) {
        find_segments(shard, thread);
        return;
    }
    shard->tag = (thread - shard->first_thread) % shard->splitter->group_size;
    if (shard->group_start != thread - shard->tag) {
        shard->group_start = thread - shard->tag;
        find_segments(shard, shard->group_start);
        splitter_clear(shard->splitter);
        memset(shard->is_split, 0, sizeof shard->is_split);
    }
}

struct thread_segments shard_segments(struct shard *shard, enum lane lane)
{
    struct splitter *splitter = shard->splitter;

    if (splitter == NULL) {
        return (struct thread_segments){shard->spool, &shard->segments[lane]};
    }
    if (!shard->is_split[lane]) {
        splitter_split(splitter, shard->spool, lane, &shard->segments[lane]);
        shard->is_split[lane] = true;
    }
    return (struct thread_segments){splitter->spool, splitter_segments(splitter, lane, shard->tag)};
}

bool shard_check(struct shard *shard, struct error *error)
{
    return spool_check(shard->spool, error) &&
           (shard->splitter == NULL || spool_check(shard->splitter->spool, error));
}
