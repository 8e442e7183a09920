#include "trace/phases/runs.h"

#include "base/memory.h"
#include "trace/analyses/totals.h"

enum {
    LEAST_VISITS = 3,
    LEAST_REGULAR_VAGUE_VISITS = 4,
    LEAST_VAGUE_VISITS = 8,
    KEPT_RUNS = 2 * MOST_SYMBOLS,
};

struct turn {
    struct symbol_set symbols;
    uint32_t size;
    uint64_t calls; /* 0 after a symbol's first visit */
};

struct open_run {
    struct turn_run run;
    struct symbol_set seen;

    /* The run before, if it had one turn. That is often a first step which also wrote output. */
    bool follows_lone_turn;
    struct visit lone_start;
    struct symbol_set lone_turn;
};

struct finder {
    const struct sequence *sequence;
    struct vector open; /* of struct open_run, by symbol */
    size_t words;       /* of a set, that are in use */
    struct turn_run streak;
    uint64_t next_index;

    /* A position counts the visits of all symbols. */
    uint64_t position;
    uint64_t latest_positions[MOST_SYMBOLS];
    uint16_t recent[MOST_SYMBOLS]; /* the symbols at the latest positions, as a ring */
    struct turn turn;              /* that ends at the latest visit */

    struct vector kept;
    uint64_t least_length; /* that is worth keeping */
};

int runs_compare(const void *left, const void *right)
{
    const struct turn_run *a = left;
    const struct turn_run *b = right;
    int orders[] = {
        THREE_WAY(run_length(b), run_length(a)),
        THREE_WAY(a->first.index, b->first.index),
        THREE_WAY(a->is_streak, b->is_streak),
        THREE_WAY(a->last.index, b->last.index),
    };

    return first_difference(orders, COUNT_OF(orders));
}

/* A few returns of a call whose place in the code is unknown happen by chance. */
static bool is_convincing(const struct finder *finder, const struct turn_run *run)
{
    bool is_regular = !run->is_streak && run->fewest_calls == run->most_calls;

    return !symbol_is_vague(sequence_symbol(finder->sequence, run->symbol)) ||
           run->visits >= (is_regular ? LEAST_REGULAR_VAGUE_VISITS : LEAST_VAGUE_VISITS);
}

/* Returns its copy, which holds until the next call, or NULL if it is not worth one. */
static struct turn_run *keep(struct finder *finder, const struct turn_run *run)
{
    if (finder->kept.count == (size_t)2 * KEPT_RUNS) {
        vector_sort(&finder->kept, runs_compare);
        finder->kept.count = KEPT_RUNS;
        finder->least_length = run_length(vector_last(&finder->kept));
    }
    if (run_length(run) <= finder->least_length || !is_convincing(finder, run)) {
        return NULL;
    }
    vector_append(&finder->kept, run, 1);
    return vector_last(&finder->kept);
}

static void end_streak(struct finder *finder)
{
    struct turn_run *kept =
        finder->streak.visits >= LEAST_VISITS ? keep(finder, &finder->streak) : NULL;

    if (kept != NULL) {
        kept->core_size = 1;
        kept->size_sum = kept->visits - 1;
        symbol_set_add(&kept->core, kept->symbol);
        symbol_set_add(&kept->members, kept->symbol);
    }
}

static void note_rich_turn(struct turn_run *run, uint64_t turn)
{
    if (run->rich_turns++ > 0) {
        run->least_spacing = smaller(run->least_spacing, turn - run->latest_rich_turn);
        run->greatest_spacing = larger(run->greatest_spacing, turn - run->latest_rich_turn);
    }
    run->latest_rich_turn = turn;
}

static void end_run(struct finder *finder, const struct open_run *open)
{
    struct turn_run *kept = open->run.visits >= LEAST_VISITS ? keep(finder, &open->run) : NULL;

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

/* The turn is the run's first, and the run's last visit so far begins it. */
static void begin_run(const struct finder *finder, struct open_run *open)
{
    const struct turn *turn = &finder->turn;
    struct turn_run *run = &open->run;

    open->follows_lone_turn = run->visits == 2;
    open->lone_start = run->first;
    for (size_t word = 0; word < finder->words; word++) {
        open->lone_turn.words[word] = run->core.words[word];
        run->core.words[word] = turn->symbols.words[word];
        run->members.words[word] = 0;
        open->seen.words[word] = 0;
    }
    run->core_size = turn->size;
    run->visits = 1;
    run->first = run->last;
    run->longest_turn = 0;
    run->fewest_calls = turn->calls;
    run->most_calls = turn->calls;
    run->size_sum = 0;
    run->rich_turns = 0;
    run->least_spacing = UINT64_MAX;
    run->greatest_spacing = 0;
}

/* Against a smaller core, every earlier turn was rich. */
static void shrink_core(const struct finder *finder, struct turn_run *run, uint32_t size)
{
    for (size_t word = 0; word < finder->words; word++) {
        run->core.words[word] &= finder->turn.symbols.words[word];
    }
    run->core_size = size;
    run->rich_turns = run->visits - 1;
    run->latest_rich_turn = run->visits - 1;
    run->least_spacing = run->rich_turns > 1 ? 1 : UINT64_MAX;
    run->greatest_spacing = run->rich_turns > 1;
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

static inline void add_visit(struct turn_run *run, struct visit visit)
{
    run->longest_turn = larger(run->longest_turn, visit.time - run->last.time);
    run->last = visit;
    run->visits++;
}

static inline void take_turn(struct finder *finder, struct open_run *open, struct visit visit)
{
    const struct turn *turn = &finder->turn;
    struct turn_run *run = &open->run;
    uint32_t missing = count_missing(finder, &run->core);

    if (UNLIKELY(run->visits == 1 || 2 * missing >= run->core_size - 1)) {
        end_run(finder, open);
        begin_run(finder, open);
    } else if (UNLIKELY(missing > 0)) {
        shrink_core(finder, run, run->core_size - missing);
    }

    for (size_t word = 0; word < finder->words; word++) {
        run->members.words[word] |= open->seen.words[word] & turn->symbols.words[word];
        open->seen.words[word] |= turn->symbols.words[word];
    }
    if (turn->size > run->core_size) {
        note_rich_turn(run, run->visits);
    }
    run->size_sum += turn->size;
    run->fewest_calls = smaller(run->fewest_calls, turn->calls);
    run->most_calls = larger(run->most_calls, turn->calls);
    add_visit(run, visit);
}

/* The symbols of the latest `calls` visits, from whichever is shorter: these, or all symbols. */
static void collect_turn(struct finder *finder, uint64_t calls)
{
    struct turn *turn = &finder->turn;
    uint64_t first = finder->position - calls + 1;

    *turn = (struct turn){.calls = calls};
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
        struct open_run *open = vector_push(&finder->open);
        open->run = (struct turn_run){.symbol = symbol, .visits = 1, .last = visit};
        finder->words = symbol / 64 + 1;
        finder->turn.calls = 0;
        return;
    }

    /* A turn as long as the one before gains the very symbol that it loses. In a loop, most are. */
    if (calls != finder->turn.calls) {
        collect_turn(finder, calls);
    }
    take_turn(finder, (struct open_run *)finder->open.items + symbol, visit);
}

static inline void take_occurrence(struct finder *finder, const struct occurrence *occurrence)
{
    struct visit visit = {finder->next_index++, occurrence->start};
    struct turn_run *streak = &finder->streak;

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

struct vector runs_find(struct sequence *sequence)
{
    struct finder *finder = allocate(1, sizeof *finder);

    finder->sequence = sequence;
    finder->open = VECTOR_OF(struct open_run);
    finder->streak = (struct turn_run){.symbol = MOST_SYMBOLS, .is_streak = true};
    finder->kept = VECTOR_OF(struct turn_run);
    while (sequence_read(sequence)) {
        const struct occurrence *occurrences = sequence->occurrences.items;
        for (size_t i = 0; i < sequence->occurrences.count; i++) {
            take_occurrence(finder, &occurrences[i]);
        }
    }

    end_streak(finder);
    for (size_t symbol = 0; symbol < finder->open.count; symbol++) {
        end_run(finder, vector_at(&finder->open, symbol));
    }

    struct vector runs = finder->kept;
    vector_free(&finder->open);
    free(finder);
    return runs;
}
