#include "trace/analyses/phase_counts.h"

static size_t find_phase(const struct phases *phases, uint64_t time)
{
    const struct phase *list = phases->list.items;
    size_t index = 0;

    while (index + 1 < phases->list.count && list[index].span.end < time) {
        index++;
    }
    return index;
}

uint64_t phase_counts_next_edge(const struct phases *phases, uint64_t time)
{
    return ((const struct phase *)vector_at(&phases->list, find_phase(phases, time)))->span.end;
}

/* Gives the current phase what the thread has counted up to `count`. */
static void credit(struct phase_counts *counts, uint64_t count)
{
    struct phase *phase = vector_at(&counts->phases->list, counts->current);
    uint64_t *sum = &phase->counts[counts->counter];

    *sum = saturating_add(*sum, count - counts->divided);
    counts->divided = count;
}

void phase_counts_take(struct phase_counts *counts, uint64_t time, struct interval piece,
                       uint64_t before, uint64_t after)
{
    size_t last = counts->phases != NULL ? find_phase(counts->phases, time) : 0;

    for (; counts->current < last; counts->current++) {
        const struct phase *phase = vector_at(&counts->phases->list, counts->current);
        uint64_t share = after - before;
        uint64_t analysed =
            piece.start < piece.end ? windows_measure(counts->windows, piece.start, piece.end) : 0;

        if (analysed > 0) {
            uint64_t edge = clamp(phase->span.end, piece.start, piece.end);
            share =
                rounded_share(share, windows_measure(counts->windows, piece.start, edge), analysed);
        }
        credit(counts, before + share);
    }
}

void phase_counts_finish(struct phase_counts *counts, uint64_t count)
{
    if (counts->phases == NULL) {
        return;
    }
    credit(counts, count);
    for (size_t i = 0; count == UINT64_MAX && i < counts->phases->list.count; i++) {
        struct phase *phase = vector_at(&counts->phases->list, i);
        phase->counts[counts->counter] = UINT64_MAX;
    }
}
