#include "trace/sort/owners.h"

#include "base/integers.h"
#include "base/memory.h"

/* Each worker begins at the rank boundary nearest to its share of the threads. */
static void deal_ranks(struct owners *owners)
{
    const struct trace_header *header = owners->header;

    for (int worker = 0; worker < owners->worker_count; worker++) {
        uint32_t share = (uint32_t)share_start(header->thread_count, (uint64_t)worker,
                                               (uint64_t)owners->worker_count);
        const struct rank *rank = header_rank(header, header_rank_of(header, share));
        bool is_nearer_end = 2 * (share - rank->first_thread) > rank->thread_count;
        owners->first_threads[worker] =
            rank->first_thread + (is_nearer_end ? rank->thread_count : 0);
    }
}

/* Workers beyond a rank's threads come after its owners, and own nothing. */
static void deal_threads(struct owners *owners)
{
    uint64_t ranks = owners->header->ranks.count;

    for (uint32_t number = 0; number < ranks; number++) {
        const struct rank *rank = header_rank(owners->header, number);
        uint64_t first = share_start((uint64_t)owners->worker_count, number, ranks);
        uint64_t count = share_start((uint64_t)owners->worker_count, number + 1, ranks) - first;
        uint64_t used = clamp(rank->thread_count, 1, count);

        for (uint64_t i = 0; i < count; i++) {
            owners->first_threads[first + i] =
                rank->first_thread +
                (uint32_t)share_start(rank->thread_count, smaller(i, used), used);
        }
    }
}

struct owners owners_make(const struct trace_header *header, int worker_count)
{
    struct owners owners = {header, worker_count,
                            allocate((size_t)worker_count + 1, sizeof(uint32_t))};

    if ((size_t)worker_count <= header->ranks.count) {
        deal_ranks(&owners);
    } else {
        deal_threads(&owners);
    }
    owners.first_threads[worker_count] = header->thread_count;
    return owners;
}

void owners_free(struct owners *owners)
{
    free(owners->first_threads);
    owners->first_threads = NULL;
}

int owners_of_thread(const struct owners *owners, uint32_t thread)
{
    int low = 0;
    int high = owners->worker_count;

    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (owners->first_threads[middle] <= thread) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

int owners_last_of_rank(const struct owners *owners, uint32_t rank)
{
    const struct rank *found = header_rank(owners->header, rank);

    return owners_of_thread(owners, found->first_thread + found->thread_count - 1);
}

struct vector owners_group_starts(const struct owners *owners, uint32_t group_size)
{
    struct vector starts = VECTOR_OF(uint32_t);

    for (int worker = 0; worker < owners->worker_count; worker++) {
        const uint32_t *owned = owners->first_threads + worker;
        for (uint32_t start = owned[0]; start < owned[1]; start += group_size) {
            vector_append(&starts, &start, 1);
        }
    }
    return starts;
}
