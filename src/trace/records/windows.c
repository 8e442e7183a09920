#include "trace/records/windows.h"

static int compare_starts(const void *left, const void *right)
{
    const struct interval *a = left;
    const struct interval *b = right;

    return THREE_WAY(a->start, b->start);
}

void intervals_unite(struct vector *intervals)
{
    struct interval *items = intervals->items;
    size_t kept = 0;

    vector_sort(intervals, compare_starts);
    for (size_t i = 0; i < intervals->count; i++) {
        if (kept > 0 && items[i].start <= items[kept - 1].end) {
            items[kept - 1].end = larger(items[kept - 1].end, items[i].end);
        } else {
            items[kept++] = items[i];
        }
    }
    intervals->count = kept;
}

void intervals_clip(struct vector *intervals, struct interval bounds)
{
    struct interval *items = intervals->items;
    size_t kept = 0;

    for (size_t i = 0; i < intervals->count; i++) {
        struct interval clipped = {larger(items[i].start, bounds.start),
                                   smaller(items[i].end, bounds.end)};
        if (clipped.start < clipped.end) {
            items[kept++] = clipped;
        }
    }
    intervals->count = kept;
}

struct windows windows_make(struct vector intervals, uint64_t duration)
{
    const struct interval *items = intervals.items;
    struct windows windows = {
        .intervals = intervals,
        .earlier = VECTOR_OF(uint64_t),
        .hull = {items[0].start, items[intervals.count - 1].end},
        .first_end = items[0].end,
        .duration = duration,
    };

    for (size_t i = 0; i < intervals.count; i++) {
        vector_append(&windows.earlier, &windows.analysed, 1);
        windows.analysed += items[i].end - items[i].start;
    }
    return windows;
}

void windows_free(struct windows *windows)
{
    vector_free(&windows->intervals);
    vector_free(&windows->earlier);
}

size_t windows_find(const struct windows *windows, uint64_t time)
{
    const struct interval *items = windows->intervals.items;
    size_t low = 0;
    size_t high = windows->intervals.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (items[middle].end < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint64_t windows_next_edge(const struct windows *windows, uint64_t time)
{
    size_t index = windows_find(windows, time + 1);

    if (index == windows->intervals.count) {
        return UINT64_MAX;
    }

    const struct interval *window = vector_at(&windows->intervals, index);
    return window->start > time ? window->start : window->end;
}

uint64_t windows_share(const struct windows *windows, uint64_t value, struct interval span)
{
    if (span.start == span.end) {
        return windows_hold_end(windows, span.end) ? value : 0;
    }
    return rounded_share(value, windows_measure(windows, span.start, span.end),
                         span.end - span.start);
}

uint64_t windows_time_before_any(const struct windows *windows, uint64_t time)
{
    size_t index = windows_find(windows, time);

    if (index == windows->intervals.count) {
        return windows->analysed;
    }

    const struct interval *window = vector_at(&windows->intervals, index);
    const uint64_t *earlier = vector_at(&windows->earlier, index);
    return *earlier + larger(time, window->start) - window->start;
}
