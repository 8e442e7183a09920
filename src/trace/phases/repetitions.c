#include "trace/phases/repetitions.h"

#include "base/memory.h"
#include "trace/analyses/totals.h"

enum {
    LEAST_VISITS = 3,
    LEAST_REGULAR_VAGUE_VISITS = 4,
    LEAST_VAGUE_VISITS = 8,
    KEPT_REPETITIONS = 2 * MOST_SYMBOLS,
};

struct turn {
    struct symbol_set symbols;
    uint32_t size;
    uint64_t calls; /* 0 after a symbol's first visit */
};

struct open_repetition {
    struct repetition repetition;
    struct symbol_set seen;

    /* The repetition before, if it had one turn. That is often a first step which also wrote
     * output. */
    bool follows_lone_turn;
    struct visit lone_start;
    struct symbol_set lone_turn;
};

struct finder {
    const struct sequence *sequence;
    struct vector open; /* of struct open_repetition, by symbol */
    size_t words;       /* of a set, that are in use */
    struct repetition streak;
    uint64_t next_index;

    /* A position counts the visits of all symbols. */
    uint64_t position;
    uint64_t latest_positions[MOST_SYMBOLS];
    uint16_t recent[MOST_SYMBOLS]; /* the symbols at the latest positions, as a ring */
    struct turn turn;              /* that ends at the latest visit */

    struct vector kept;
    uint64_t least_length; /* that is worth keeping */
};

int repetitions_compare(const void *left, const void *right)
{
    const struct repetition *a = left;
    const struct repetition *b = right;
    int orders[] = {
        THREE_WAY(repetition_length(b), repetition_length(a)),
        THREE_WAY(a->first.index, b->first.index),
        THREE_WAY(a->is_streak, b->is_streak),
        THREE_WAY(a->last.index, b->last.index),
    };

    return first_difference(orders, COUNT_OF(orders));
}

/* A few returns of a call whose place in the code is unknown happen by chance. */
static bool is_convincing(const struct finder *finder, const struct repetition *repetition)
{
    bool is_regular = !repetition->is_streak && repetition->fewest_calls == repetition->most_calls;

    return !symbol_is_vague(sequence_symbol(finder->sequence, repetition->symbol)) ||
           repetition->visits >= (is_regular ? LEAST_REGULAR_VAGUE_VISITS : LEAST_VAGUE_VISITS);
}

/* Returns its copy, which holds until the next call, or NULL if it is not worth one. */
static struct repetition *keep(struct finder *finder, const struct repetition *repetition)
{
    if (finder->kept.count == (size_t)2 * KEPT_REPETITIONS) {
        vector_sort(&finder->kept, repetitions_compare);
        finder->kept.count = KEPT_REPETITIONS;
        finder->least_length = repetition_length(vector_last(&finder->kept));
    }
    if (repetition_length(repetition) <= finder->least_length ||
        !is_convincing(finder, repetition)) {
        return NULL;
    }
    vector_append(&finder->kept, repetition, 1);
    return vector_last(&finder->kept);
}

static void end_streak(struct finder *finder)
{
    struct repetition *kept =
        finder->streak.visits >= LEAST_VISITS ? keep(finder, &finder->streak) : NULL;

    if (kept != NULL) {
        kept->core_size = 1;
        kept->size_sum = kept->visits - 1;
        symbol_set_add(&kept->core, kept->symbol);
        symbol_set_add(&kept->members, kept->symbol);
    }
}

static void note_rich_turn(struct repetition *repetition, uint64_t turn)
{
    if (repetition->rich_turns++ > 0) {
        repetition->least_spacing =
            smaller(repetition->least_spacing, turn - repetition->latest_rich_turn);
        repetition->greatest_spacing =
            larger(repetition->greatest_spacing, turn - repetition->latest_rich_turn);
    }
    repetition->latest_rich_turn = turn;
}

static void end_repetition(struct finder *finder, const struct open_repetition *open)
{
    struct repetition *kept =
        open->repetition.visits >= LEAST_VISITS ? keep(finder, &open->repetition) : NULL;

    if (kept == NULL) {
        return;
    }
    kept->size_sum -= symbol_set_count(&open->seen) - symbol_set_count(&kept->members);
    if (open->follows_lone_turn && symbol_set_includes(&open->lone_turn, &kept->core) &&
        symbol_set_includes(&kept->members, &open->lone_turn)) {
        uint32_t size = symbol_set_count(&open->lone_turn);

        kept->longest_turn = larger(kept->longest_turn, kept->first.time - open->lone_start.time);
        kept->first = open->lone_start;
        kept->visits++;
        kept->size_sum += size;
        kept->rich_turns += size > kept->core_size;
    }
}

/* The turn is the repetition's first, and the repetition's last visit so far begins it. */
static void begin_repetition(const struct finder *finder, struct open_repetition *open)
{
    const struct turn *turn = &finder->turn;
    struct repetition *repetition = &open->repetition;

    open->follows_lone_turn = repetition->visits == 2;
    open->lone_start = repetition->first;
    for (size_t word = 0; word < finder->words; word++) {
        open->lone_turn.words[word] = repetition->core.words[word];
        repetition->core.words[word] = turn->symbols.words[word];
        repetition->members.words[word] = 0;
        open->seen.words[word] = 0;
    }
    repetition->core_size = turn->size;
    repetition->visits = 1;
    repetition->first = repetition->last;
    repetition->longest_turn = 0;
    repetition->fewest_calls = turn->calls;
    repetition->most_calls = turn->calls;
    repetition->size_sum = 0;
    repetition->rich_turns = 0;
    repetition->least_spacing = UINT64_MAX;
    repetition->greatest_spacing = 0;
}

/* Against a smaller core, every earlier turn was rich. */
static void shrink_core(const struct finder *finder, struct repetition *repetition, uint32_t size)
{
    for (size_t word = 0; word < finder->words; word++) {
        repetition->core.words[word] &= finder->turn.symbols.words[word];
    }
    repetition->core_size = size;
    repetition->rich_turns = repetition->visits - 1;
    repetition->latest_rich_turn = repetition->visits - 1;
    repetition->least_spacing = repetition->rich_turns > 1 ? 1 : UINT64_MAX;
    repetition->greatest_spacing = repetition->rich_turns > 1;
}

static inline uint32_t count_missing(const struct finder *finder, const struct symbol_set *core)
{
    uint32_t count = 0;

    for (size_t word = 0; word < finder->words; word++) {
        uint64_t missing = core->words[word] & ~finder->turn.symbols.words[word];
        if (UNLIKELY(missing != 0)) {
            count += (uint32_t)__builtin_popcountll(missing);
        }
    }
    return count;
}

static inline void add_visit(struct repetition *repetition, struct visit visit)
{
    repetition->longest_turn = larger(repetition->longest_turn, visit.time - repetition->last.time);
    repetition->last = visit;
    repetition->visits++;
}

static inline void take_turn(struct finder *finder, struct open_repetition *open,
                             struct visit visit)
{
    const struct turn *turn = &finder->turn;
    struct repetition *repetition = &open->repetition;
    uint32_t missing = count_missing(finder, &repetition->core);

    if (UNLIKELY(repetition->visits == 1 || 2 * missing >= repetition->core_size - 1)) {
        end_repetition(finder, open);
        begin_repetition(finder, open);
    } else if (UNLIKELY(missing > 0)) {
        shrink_core(finder, repetition, repetition->core_size - missing);
    }

    for (size_t word = 0; word < finder->words; word++) {
        repetition->members.words[word] |= open->seen.words[word] & turn->symbols.words[word];
        open->seen.words[word] |= turn->symbols.words[word];
    }
    if (turn->size > repetition->core_size) {
        note_rich_turn(repetition, repetition->visits);
    }
    repetition->size_sum += turn->size;
    repetition->fewest_calls = smaller(repetition->fewest_calls, turn->calls);
    repetition->most_calls = larger(repetition->most_calls, turn->calls);
    add_visit(repetition, visit);
}

/* The symbols of the latest `calls` visits, from whichever is shorter: these, or all symbols. */
static void collect_turn(struct finder *finder, uint64_t calls)
{
    struct turn *turn = &finder->turn;
    uint64_t first = finder->position - calls + 1;

    turn->calls = calls;
    turn->size = 0;
    for (size_t word = 0; word < finder->words; word++) {
        turn->symbols.words[word] = 0;
    }
    if (calls <= finder->open.count) {
        for (uint64_t position = first; position <= finder->position; position++) {
            uint32_t symbol = finder->recent[position % MOST_SYMBOLS];
            symbol_set_add(&turn->symbols, symbol);
            turn->size += finder->latest_positions[symbol] == position;
        }
        return;
    }
    for (uint32_t symbol = 0; symbol < finder->open.count; symbol++) {
        if (finder->latest_positions[symbol] >= first) {
            symbol_set_add(&turn->symbols, symbol);
            turn->size++;
        }
    }
}

static inline void take_visit(struct finder *finder, uint32_t symbol, struct visit visit)
{
    uint64_t calls = ++finder->position - finder->latest_positions[symbol];

    finder->latest_positions[symbol] = finder->position;
    finder->recent[finder->position % MOST_SYMBOLS] = (uint16_t)symbol;
    if (UNLIKELY(symbol == finder->open.count)) {
        struct open_repetition *open = vector_push(&finder->open);
        open->repetition = (struct repetition){.symbol = symbol, .visits = 1, .last = visit};
        finder->words = symbol / 64 + 1;
        finder->turn.calls = 0;
        return;
    }

    /* A turn as long as the one before gains the very symbol that it loses. In a loop, most are. */
    if (calls != finder->turn.calls) {
        collect_turn(finder, calls);
    }
    take_turn(finder, (struct open_repetition *)finder->open.items + symbol, visit);
}

static inline void take_occurrence(struct finder *finder, const struct occurrence *occurrence)
{
    struct visit visit = {finder->next_index++, occurrence->start};
    struct repetition *streak = &finder->streak;

    if (occurrence->symbol == streak->symbol) {
        add_visit(streak, visit);
        return;
    }
    end_streak(finder);
    streak->symbol = occurrence->symbol;
    streak->visits = 1;
    streak->first = visit;
    streak->last = visit;
    streak->longest_turn = 0;
    take_visit(finder, occurrence->symbol, visit);
}

struct vector repetitions_find(struct sequence *sequence)
{
    struct finder *finder = allocate(1, sizeof *finder);

    finder->sequence = sequence;
    finder->open = VECTOR_OF(struct open_repetition);
    finder->streak = (struct repetition){.symbol = MOST_SYMBOLS, .is_streak = true};
    finder->kept = VECTOR_OF(struct repetition);
    while (sequence_read(sequence)) {
        const struct occurrence *occurrences = sequence->occurrences.items;
        for (size_t i = 0; i < sequence->occurrences.count; i++) {
            take_occurrence(finder, &occurrences[i]);
        }
    }

    end_streak(finder);
    for (size_t symbol = 0; symbol < finder->open.count; symbol++) {
        end_repetition(finder, vector_at(&finder->open, symbol));
    }

    struct vector repetitions = finder->kept;
    vector_free(&finder->open);
    free(finder);
    return repetitions;
}
