#include "trace/replay/ordered.h"

#include "base/integers.h"
#include "base/memory.h"

static struct arrival arrival_of(const struct ordered_entry *entry)
{
    return (struct arrival){entry->start, entry->rank, true};
}

static struct signal_address address_of(const struct ordered_entry *entry)
{
    return (struct signal_address){entry->id, entry->rank};
}

static int compare_places(const void *left, const void *right)
{
    const struct ordered_entry *a = left;
    const struct ordered_entry *b = right;

    return THREE_WAY(a->place, b->place);
}

void ordered_answer_scan(struct vector *entries, struct notices *answers)
{
    struct arrival latest = {0};

    vector_sort(entries, compare_places);
    for (size_t i = 0; i < entries->count; i++) {
        const struct ordered_entry *entry = vector_at(entries, i);

        notices_post(answers, entry->rank,
                     &(struct ordered_answer){.number = entry->number, .late = latest});
        latest = later_arrival(latest, arrival_of(entry));
    }
}

/* Those that wait come first, in the order in which they left. */
static int compare_ends(const void *left, const void *right)
{
    const struct ordered_entry *a = left;
    const struct ordered_entry *b = right;

    if (a->waits != b->waits) {
        return THREE_WAY(b->waits, a->waits);
    }
    return a->end != b->end ? THREE_WAY(a->end, b->end) : THREE_WAY(a->rank, b->rank);
}

/* The first of the chain that had not left before `time`, or its length. */
static size_t find_link(const struct ordered_entry *chain, size_t length, uint64_t time)
{
    size_t low = 0;

    for (size_t high = length; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (chain[middle].end < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void ordered_answer_unscoped(struct vector *entries, struct notices *answers)
{
    const struct ordered_entry *members = entries->items;
    struct ordered_answer *replies = allocate(entries->count, sizeof *replies);
    size_t length = 0;

    vector_sort(entries, compare_ends);
    while (length < entries->count && members[length].waits) {
        length++;
    }
    for (size_t i = 0; i < entries->count; i++) {
        size_t link = find_link(members, length, members[i].start);
        if (link < length) {
            replies[i].told_of_entry = address_of(&members[link]);
            replies[link].awaited_signals++;
            replies[link].late = later_arrival(replies[link].late, arrival_of(&members[i]));
        }
    }
    for (size_t link = 1; link < length; link++) {
        replies[link - 1].told_of_end = address_of(&members[link]);
        replies[link].awaited_signals++;
        replies[link].late = later_arrival(replies[link].late, replies[link - 1].late);
    }
    for (size_t i = 0; i < entries->count; i++) {
        replies[i].number = members[i].number;
        replies[i].id = members[i].id;
        notices_post(answers, members[i].rank, &replies[i]);
    }
    free(replies);
}
