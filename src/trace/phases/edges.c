#include "trace/phases/edges.h"

#include "base/memory.h"

enum {
    MOST_STRANGERS = 3 /* in a row, within the last step */
};

/* The two ways to part the steps. Which is better shows only at the loop's end. */
enum parting {
    BEFORE_MARKER,
    AFTER_CLOSER,
    PARTING_COUNT,
};

struct edge {
    uint64_t times[PARTING_COUNT];
};

struct walk {
    const struct loop *loop;
    uint64_t next_loop_index;
    struct paged_array edges; /* between the iterations */
    uint64_t edge_count;

    bool has_head;
    struct occurrence head;                /* the loop's first call */
    uint64_t closer_end;                   /* of its latest visit */
    bool is_closed;                        /* by a visit of the closer since the marker's */
    uint64_t longest_leads[PARTING_COUNT]; /* from an edge to the next call */

    /* From the marker's last visit on. */
    struct symbol_set seen;
    uint32_t strangers;
    uint64_t end;
};

/* Before the marker's first visit, the loop reaches back over its core, for one turn at most. */
static void take_early(struct walk *walk, const struct occurrence *occurrence)
{
    const struct repetition *marker = &walk->loop->marker;

    if (occurrence->symbol == marker->symbol ||
        !symbol_set_has(&marker->core, occurrence->symbol) ||
        occurrence->start + marker->longest_turn < marker->first.time) {
        walk->has_head = false;
    } else if (!walk->has_head) {
        walk->head = *occurrence;
        walk->has_head = true;
    }
}

static void note_lead(struct walk *walk, enum parting parting, const struct occurrence *occurrence)
{
    walk->longest_leads[parting] =
        larger(walk->longest_leads[parting], occurrence->start - occurrence->previous_end);
}

static inline void take_inner(struct walk *walk, const struct occurrence *occurrence,
                              uint32_t previous)
{
    const struct repetition *marker = &walk->loop->marker;

    if (occurrence->symbol == previous && !marker->is_streak) {
        return;
    }
    if (previous == walk->loop->closer) {
        walk->closer_end = occurrence->previous_end;
        walk->is_closed = true;
        note_lead(walk, AFTER_CLOSER, occurrence);
    }
    if (occurrence->symbol == marker->symbol) {
        uint64_t before = occurrence->previous_end;
        struct edge edge = {{before, walk->is_closed ? walk->closer_end : before}};

        *(struct edge *)paged_array_at(&walk->edges, walk->edge_count++) = edge;
        walk->is_closed = false;
        note_lead(walk, BEFORE_MARKER, occurrence);
    }
}

/* From the marker's last visit, the loop goes on over its members. Returns false once it is over.
 */
static bool take_late(struct walk *walk, const struct occurrence *occurrence, uint32_t previous)
{
    const struct repetition *marker = &walk->loop->marker;
    bool is_whole = symbol_set_includes(&walk->seen, &marker->core);
    bool returns = occurrence->symbol == marker->symbol && previous != marker->symbol &&
                   symbol_set_has(&walk->seen, marker->symbol);

    if (returns ||
        occurrence->start - marker->last.time > marker->longest_turn * (is_whole ? 1 : 2)) {
        return false;
    }
    if (!symbol_set_has(&marker->members, occurrence->symbol)) {
        return !is_whole && ++walk->strangers <= MOST_STRANGERS;
    }
    symbol_set_add(&walk->seen, occurrence->symbol);
    walk->strangers = 0;
    walk->end = larger(walk->end, occurrence->end);
    if (occurrence->symbol == walk->loop->closer) {
        walk->closer_end = occurrence->end;
    }
    return true;
}

/* Returns false if the occurrence comes after the loop. */
static inline bool take_occurrence(struct walk *walk, const struct occurrence *occurrence,
                                   uint64_t index, uint32_t previous)
{
    const struct repetition *marker = &walk->loop->marker;

    if (index < marker->first.index) {
        take_early(walk, occurrence);
    } else if (index == marker->first.index) {
        walk->head = walk->has_head ? walk->head : *occurrence;
    } else if (index <= marker->last.index) {
        take_inner(walk, occurrence, previous);
    }
    return index < marker->last.index ||
           (index < walk->next_loop_index && take_late(walk, occurrence, previous));
}

/* The first iteration gets no more computation before its first call than any other, which keeps
 * set-up work out.
 */
static void add_loop(struct walk *walk, const struct sequence *sequence, struct phases *phases)
{
    const struct repetition *marker = &walk->loop->marker;
    enum parting parting = marker->first.time - walk->head.start > walk->end - walk->closer_end
                               ? AFTER_CLOSER
                               : BEFORE_MARKER;
    uint32_t symbol = parting == AFTER_CLOSER ? walk->loop->closer : marker->symbol;
    char *name = symbol_name(sequence_symbol(sequence, symbol), &sequence->trace->labels);
    uint64_t lead =
        smaller(walk->head.start - walk->head.previous_end, walk->longest_leads[parting]);

    phases_begin_loop(phases, walk->head.start - lead, name);
    for (uint64_t i = 0; i < walk->edge_count; i++) {
        const struct edge *edge = paged_array_at(&walk->edges, i);
        phases_end_iteration(phases, edge->times[parting]);
    }
    phases_end_iteration(phases, walk->end);
    free(name);
}

static struct walk begin_walk(const struct vector *loops, size_t number, struct storage *storage)
{
    const struct loop *loop = vector_at(loops, number);

    return (struct walk){
        .loop = loop,
        .next_loop_index = number + 1 < loops->count ? loop[1].marker.first.index : UINT64_MAX,
        .edges = paged_array_make(storage, 2, sizeof(struct edge)),
    };
}

static int compare_starts(const void *left, const void *right)
{
    const struct loop *a = left;
    const struct loop *b = right;

    return THREE_WAY(a->marker.first.index, b->marker.first.index);
}

/* The place in a sequence, which one loop's walk leaves to the next. */
struct reader {
    struct sequence *sequence;
    size_t next; /* among the occurrences at hand */
    uint64_t index;
    uint32_t previous;
};

static void walk_loop(struct walk *walk, struct reader *reader)
{
    do {
        const struct occurrence *occurrences = reader->sequence->occurrences.items;

        for (; reader->next < reader->sequence->occurrences.count; reader->next++) {
            if (!take_occurrence(walk, &occurrences[reader->next], reader->index,
                                 reader->previous)) {
                return;
            }
            reader->previous = occurrences[reader->next].symbol;
            reader->index++;
        }
        reader->next = 0;
    } while (sequence_read(reader->sequence));
}

void edges_find(struct sequence *sequence, struct vector *loops, struct phases *phases)
{
    struct reader reader = {.sequence = sequence, .previous = MOST_SYMBOLS};

    vector_sort(loops, compare_starts);
    for (size_t i = 0; i < loops->count; i++) {
        struct walk walk = begin_walk(loops, i, phases->storage);

        walk_loop(&walk, &reader);

        /* Only a failed scratch file makes this reading differ from the first. */
        if (symbol_set_has(&walk.seen, walk.loop->marker.symbol) &&
            walk.loop->closer < sequence->symbols.entries.count) {
            add_loop(&walk, sequence, phases);
        }
        paged_array_free(&walk.edges);
    }
}
