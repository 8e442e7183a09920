#include "trace/analyses/plain_stretches.h"

struct plain_stretches plain_stretches_make(void)
{
    return (struct plain_stretches){.stretches = VECTOR_OF(struct plain_stretch),
                                    .closers = VECTOR_OF(const struct counter_reading *)};
}

void plain_stretches_free(struct plain_stretches *finder)
{
    vector_free(&finder->stretches);
    vector_free(&finder->closers);
}

/* The longest stretch after `anchor`, with the bursts that begin from there on. Notes their
 * closers. */
static struct plain_stretch follow(const struct counter_reading *anchor, size_t most_readings,
                                   const struct interval *bursts, size_t most_bursts,
                                   const struct counter_reading **closers)
{
    uint64_t time = anchor->time;
    uint64_t next_start = most_bursts > 0 ? bursts[0].start : UINT64_MAX;
    size_t burst_count = 0;
    size_t count = 0;

    for (; count < most_readings; count++) {
        const struct counter_reading *reading = anchor + 1 + count;

        if (UNLIKELY(reading->set != anchor->set || reading->time == time ||
                     reading_may_be_garbage(reading, reading->time - time - 1))) {
            break;
        }
        if (next_start < reading->time) {
            next_start = burst_count + 1 < most_bursts ? bursts[burst_count + 1].start : UINT64_MAX;
            if (UNLIKELY(bursts[burst_count].end > reading->time || next_start < reading->time)) {
                break;
            }
            closers[burst_count++] = reading;
        }
        time = reading->time;
    }
    return (struct plain_stretch){.reading_count = count,
                                  .time = {anchor->time, time},
                                  .bursts = bursts,
                                  .closers = closers,
                                  .burst_count = burst_count};
}

/* Returns the first burst from `next` on that does not begin before `time`. */
static size_t pass_bursts(struct plain_stretches *finder, const struct interval *bursts,
                          size_t count, size_t next, uint64_t time)
{
    for (; next < count && bursts[next].start < time; next++) {
        finder->reached = larger(finder->reached, bursts[next].end);
    }
    return next;
}

const struct plain_stretch *plain_stretches_find(struct plain_stretches *finder,
                                                 struct record_span readings,
                                                 const struct interval *bursts, size_t burst_count)
{
    size_t burst = 0;

    finder->stretches.count = 0;
    vector_reserve(&finder->closers, burst_count);
    for (size_t i = 0; i < readings.count; i++) {
        const struct counter_reading *anchor = (const struct counter_reading *)readings.records + i;

        burst = pass_bursts(finder, bursts, burst_count, burst, anchor->time);
        if (finder->reached > anchor->time) {
            continue;
        }

        struct plain_stretch stretch =
            follow(anchor, readings.count - i - 1, bursts + burst, burst_count - burst,
                   vector_at(&finder->closers, burst));
        if (stretch.reading_count > 0) {
            stretch.anchor = i;
            vector_append(&finder->stretches, &stretch, 1);
            i += stretch.reading_count;
            burst += stretch.burst_count;
        }
    }
    pass_bursts(finder, bursts, burst_count, burst, UINT64_MAX);
    vector_append(&finder->stretches, &(struct plain_stretch){.anchor = SIZE_MAX}, 1);
    return finder->stretches.items;
}
