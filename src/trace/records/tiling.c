#include "trace/records/tiling.h"

enum {
    TILES_AT_ONCE = 1 << 12
};

struct tiling tiling_make(struct storage *storage)
{
    return (struct tiling){.tiles = paged_array_make(storage, 2, sizeof(struct tile))};
}

void tiling_free(struct tiling *tiling)
{
    paged_array_free(&tiling->tiles);
}

void tiling_add(struct tiling *tiling, uint64_t end)
{
    tiling->end = larger(tiling->end, end);
    tiling_at(tiling, tiling->count++)->end = tiling->end;
}

struct interval tiling_span(struct tiling *tiling, uint64_t index)
{
    uint64_t start = index > 0 ? tiling_at(tiling, index - 1)->end : 0;

    return (struct interval){start, tiling_at(tiling, index)->end};
}

static void enter_tile(struct tiling *tiling, uint64_t index)
{
    tiling->current = index;
    tiling->current_end = tiling_at(tiling, index)->end;
    tiling->useful = 0;
}

static void leave_tile(struct tiling *tiling)
{
    struct tile *tile = tiling_at(tiling, tiling->current);

    tile->useful_sum = saturating_add(tile->useful_sum, tiling->useful);
    tile->useful_max = larger(tile->useful_max, tiling->useful);
}

/* The first tile after the current one that ends at or after `time`. It is nearly always the next,
 * so the search gallops.
 */
static uint64_t find_tile(struct tiling *tiling, uint64_t time)
{
    uint64_t last = tiling->count - 1;
    uint64_t low = smaller(tiling->current + 1, last);
    uint64_t high = low;

    for (uint64_t step = 1; high < last && tiling_at(tiling, high)->end < time; step *= 2) {
        low = high + 1;
        high = smaller(high + step, last);
    }
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (tiling_at(tiling, middle)->end < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void add_crossing_burst(struct tiling *tiling, struct interval burst)
{
    if (burst.start > tiling->current_end) {
        leave_tile(tiling);
        enter_tile(tiling, find_tile(tiling, burst.start));
    }
    tiling->useful += smaller(burst.end, tiling->current_end) - burst.start;
    if (burst.end <= tiling->current_end) {
        return;
    }

    uint64_t next = smaller(tiling->current + 1, tiling->count - 1);
    leave_tile(tiling);
    tiling_at(tiling, next)->cover_change++;

    uint64_t last = find_tile(tiling, burst.end);
    uint64_t start = last == next ? tiling->current_end : tiling_span(tiling, last).start;
    tiling_at(tiling, last)->cover_change--;
    enter_tile(tiling, last);
    tiling->useful = burst.end - start;
}

void tiling_begin_thread(struct tiling *tiling)
{
    enter_tile(tiling, 0);
    tiling->reached = 0;
}

void tiling_add_bursts(struct tiling *tiling, const struct interval *bursts, size_t count)
{
    uint64_t reached = tiling->reached;
    uint64_t useful = 0;

    for (size_t i = 0; i < count; i++) {
        uint64_t start = larger(bursts[i].start, reached);

        reached = larger(bursts[i].end, reached);
        if (UNLIKELY(reached > tiling->current_end)) {
            tiling->useful += useful;
            useful = 0;
            add_crossing_burst(tiling, (struct interval){start, reached});
        } else {
            useful += reached - start;
        }
    }
    tiling->useful += useful;
    tiling->reached = reached;
}

void tiling_end_thread(struct tiling *tiling)
{
    leave_tile(tiling);
}

void tiling_settle(struct tiling *tiling)
{
    uint64_t start = 0;
    int64_t covers = 0;

    for (uint64_t index = 0; index < tiling->count; index++) {
        struct tile *tile = tiling_at(tiling, index);
        uint128 covered = 0;

        covers += tile->cover_change;
        if (covers > 0) {
            covered = (uint128)covers * (tile->end - start);
            tile->useful_max = tile->end - start;
        }
        tile->useful_sum =
            covered > UINT64_MAX ? UINT64_MAX : saturating_add(tile->useful_sum, (uint64_t)covered);
        start = tile->end;
    }
}

bool tiling_pack(struct tiling *tiling, struct vector *bytes)
{
    uint64_t end = smaller(tiling->merged + TILES_AT_ONCE, tiling->count);

    for (; tiling->merged < end; tiling->merged++) {
        const struct tile *tile = tiling_at(tiling, tiling->merged);
        pack_number(bytes, tile->useful_sum);
        pack_number(bytes, tile->useful_max);
    }
    return end < tiling->count;
}

void tiling_merge(struct tiling *tiling, struct unpacker *bytes)
{
    uint64_t end = smaller(tiling->merged + TILES_AT_ONCE, tiling->count);

    for (; tiling->merged < end; tiling->merged++) {
        struct tile *tile = tiling_at(tiling, tiling->merged);
        tile->useful_sum = saturating_add(tile->useful_sum, unpack_number(bytes));
        tile->useful_max = larger(tile->useful_max, unpack_number(bytes));
    }
    if (end == tiling->count) {
        tiling->merged = 0;
    }
}
