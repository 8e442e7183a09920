#include "trace/sort/router.h"

#include "base/integers.h"
#include "base/memory.h"

enum {
    MOVES_PER_RECORD = 16,     /* what insertion sort may spend before it gives up */
    LARGEST_IDLE_BATCH = 4096, /* the buffer that any owner may keep, beyond what it last needed */
};

struct sort_key {
    uint64_t time;
    size_t index;
};

struct router router_make(const struct owners *owners)
{
    struct router router = {
        .owners = owners,
        .outgoing = allocate((size_t)owners->worker_count, sizeof(struct vector)),
        .batch_starts = allocate((size_t)owners->worker_count, sizeof(size_t)),
        .keys = VECTOR_OF(struct sort_key),
        .sorted = VECTOR_OF(char),
    };

    for (int owner = 0; owner < owners->worker_count; owner++) {
        router.outgoing[owner] = VECTOR_OF(char);
    }
    return router;
}

void router_free(struct router *router)
{
    for (int owner = 0; owner < router->owners->worker_count; owner++) {
        vector_free(&router->outgoing[owner]);
    }
    free(router->outgoing);
    free(router->batch_starts);
    vector_free(&router->keys);
    vector_free(&router->sorted);
}

static int compare_keys(const void *left, const void *right)
{
    const struct sort_key *a = left;
    const struct sort_key *b = right;

    return a->time != b->time ? THREE_WAY(a->time, b->time) : THREE_WAY(a->index, b->index);
}

/* In real traces a record is at most a few places off, and then insertion takes linear time.
 * Otherwise this gives up and returns false. Either way, equal times keep their order.
 */
static bool sort_by_insertion(char *records, size_t size, size_t count)
{
    uint64_t latest = 0;
    size_t moves = 0;

    for (size_t i = 0; i < count; i++) {
        uint64_t time = record_time(records, size, i);
        char held[BLOCK_WORDS * sizeof(uint32_t)];
        size_t place = i;

        if (time >= latest) {
            latest = time;
            continue;
        }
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
static const char *sort_records(struct router *router, char *records, size_t size, size_t count)
{
    if (sort_by_insertion(records, size, count)) {
        return records;
    }
    router->keys.count = 0;
    router->sorted.count = 0;

    struct sort_key *keys = vector_extend(&router->keys, count);
    char *sorted = vector_extend(&router->sorted, count * size);
    for (size_t i = 0; i < count; i++) {
        keys[i] = (struct sort_key){record_time(records, size, i), i};
    }
    vector_sort(&router->keys, compare_keys);
    for (size_t i = 0; i < count; i++) {
        memcpy(sorted + i * size, records + keys[i].index * size, size);
    }
    return sorted;
}

/* The owner's bytes, with room for the size of the batch that is being added. */
static struct vector *open_batch(struct router *router, int owner)
{
    struct vector *batch = &router->outgoing[owner];

    if (batch->count == router->batch_starts[owner]) {
        vector_extend(batch, sizeof(uint64_t));
    }
    return batch;
}

static void close_batch(struct router *router, int owner)
{
    struct vector *batch = &router->outgoing[owner];
    size_t start = router->batch_starts[owner];

    if (batch->count > start) {
        uint64_t size = batch->count - start - sizeof size;
        memcpy(vector_at(batch, start), &size, sizeof size);
    }
}

/* The other owners of the thread's rank need its regions too, each under its own first thread. */
static void share_segment(struct router *router, int first_owner, struct segment_header header)
{
    const struct owners *owners = router->owners;
    const struct vector *batch = &router->outgoing[first_owner];
    int last = owners_last_of_rank(owners, header_rank_of(owners->header, header.thread));

    for (int owner = first_owner + 1; owner <= last; owner++) {
        header.thread = owners->first_threads[owner];
        vector_append(open_batch(router, owner), &header, sizeof header);
        vector_append(&router->outgoing[owner], vector_at(batch, batch->count - header.size),
                      header.size);
    }
}

static void pack_lane(struct router *router, const struct thread_lanes *thread, enum lane lane,
                      uint64_t sequence)
{
    const struct lane_buffer *buffer = &thread->buffers[lane];
    struct block_layout layout = shard_layout(lane);
    size_t count = (size_t)(buffer->next - buffer->begin) / layout.record_size;
    const char *records = sort_records(router, buffer->begin, layout.record_size, count);
    struct segment_header header = {
        .thread = thread->thread,
        .lane = lane,
        .sequence = sequence,
        .count = count,
        .first_time = record_time(records, 0, 0),
    };
    int owner = owners_of_thread(router->owners, thread->thread);
    struct vector *batch = open_batch(router, owner);
    size_t start = batch->count;

    vector_extend(batch, sizeof header);
    blocks_pack(&layout, records, count, batch);
    header.size = batch->count - start - sizeof header;
    memcpy(vector_at(batch, start), &header, sizeof header);

    if (lane == LANE_REGIONS) {
        share_segment(router, owner, header);
    }
}

void router_pack(struct router *router, const struct lanes *lanes, uint64_t sequence)
{
    struct thread_lanes *const *active = lanes->active.items;

    for (int owner = 0; owner < router->owners->worker_count; owner++) {
        router->batch_starts[owner] = router->outgoing[owner].count;
    }
    for (size_t i = 0; i < lanes->active.count; i++) {
        for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
            if (active[i]->buffers[lane].next != active[i]->buffers[lane].begin) {
                pack_lane(router, active[i], lane, sequence);
            }
        }
    }
    for (int owner = 0; owner < router->owners->worker_count; owner++) {
        close_batch(router, owner);
    }
}

/* In a file sorted by thread, every owner in turn gets all, and must not keep that much room. */
void router_clear(struct router *router)
{
    for (int owner = 0; owner < router->owners->worker_count; owner++) {
        struct vector *batches = &router->outgoing[owner];
        if (batches->capacity > 4 * batches->count + LARGEST_IDLE_BATCH) {
            vector_free(batches);
        }
        batches->count = 0;
    }
}
