/* Hardware counters, in all, in useful time and in each OpenMP function.
 *
 * A reading is the count since the thread's previous reading of that counter. burst_pieces.h shares
 * it among the bursts, and a piece belongs to the region in which it ends. This file merges bursts
 * and readings, and takes a shorter way for streaks of them.
 */
#include "base/memory.h"
#include "trace/analyses/counter_sums.h"
#include "trace/analyses/phase_counts.h"
#include "trace/records/counter_sets.h"

/* A counter that is live for less of the useful time gives no count for a phase. */
#define LEAST_LIVE_SHARE 0.99

/* These are also summed for each function. */
enum function_counter {
    INSTRUCTIONS,
    CYCLES,
    FUNCTION_COUNTERS,
};

/* Consecutive readings of one plain set, with no window's edge between them. Its counters are in
 * step, so they share one mark, and a reading counts whole or not at all.
 */
struct streak {
    const struct counter_set *set; /* NULL if there is none */
    int function_slots[FUNCTION_COUNTERS];
    struct piece_mark mark;
    uint64_t last_time; /* that a reading may have */
    bool is_analysed;
    uint64_t totals[READING_SLOTS];
    uint64_t useful[READING_SLOTS];
};

/* The first that does not end before the current time. */
struct current_region {
    uint64_t start;
    uint64_t after_end;
    int64_t function;
};

struct counters {
    const struct trace *trace;
    const struct windows *windows;
    struct region_list *region_list;
    struct phases *phases;
    struct analysis_output output;

    struct burst_pieces pieces;
    struct counter_sums sums;
    struct streak streak;
    uint32_t function_types[FUNCTION_COUNTERS];
    struct span_counts by_function[FUNCTION_COUNTERS]; /* in the order of the region list */
    struct phase_counts by_phase[FUNCTION_COUNTERS];
    struct current_region region;
    uint64_t next_region;
    struct table rows;
};

static void *create(const struct analysis_setup *setup)
{
    struct counters *counters = allocate(1, sizeof *counters);

    counters->trace = setup->trace;
    counters->windows = setup->windows;
    counters->region_list = setup->regions;
    counters->phases = setup->phases;
    counters->output = setup->output;
    counters->function_types[INSTRUCTIONS] = setup->trace->meanings.instructions;
    counters->function_types[CYCLES] = setup->trace->meanings.cycles;
    for (size_t which = 0; which < FUNCTION_COUNTERS; which++) {
        counters->by_function[which] = span_counts_make();
    }
    counters->rows = table_make(&counters_table);
    return counters;
}

static void destroy(void *state)
{
    struct counters *counters = state;

    for (size_t which = 0; which < FUNCTION_COUNTERS; which++) {
        span_counts_free(&counters->by_function[which]);
    }
    table_free(&counters->rows);
    free(counters);
}

static void begin_thread(void *state, const struct place *place)
{
    struct counters *counters = state;

    counters->pieces = burst_pieces_make(counters->windows);
    counters->sums = counter_sums_make(counters->trace);
    counters->region = (struct current_region){0};
    counters->next_region = 0;
    for (size_t which = 0; which < FUNCTION_COUNTERS; which++) {
        span_counts_reset(&counters->by_function[which],
                          counters->region_list->functions.entries.count);
        counters->by_phase[which] = (struct phase_counts){
            .phases = place->is_in_application ? counters->phases : NULL,
            .windows = counters->windows,
            .counter = which == INSTRUCTIONS ? PHASE_INSTRUCTIONS : PHASE_CYCLES,
        };
    }
}

/* The function of the region in which a piece that ends at `time` lies. Times must not fall. */
static inline int64_t function_at(struct counters *counters, uint64_t time)
{
    while (counters->region.after_end <= time) {
        counters->region = (struct current_region){UINT64_MAX, UINT64_MAX, NO_SPAN};
        if (counters->next_region < counters->region_list->count) {
            const struct region *next =
                region_list_at(counters->region_list, counters->next_region++);
            counters->region =
                (struct current_region){next->start, next->uncut_end + 1, next->function};
        }
    }
    return counters->region.start < time ? counters->region.function : NO_SPAN;
}

static inline void end_burst(struct counters *counters)
{
    int64_t function = function_at(counters, counters->pieces.burst.end);
    enum burst_place place = burst_pieces_end_burst(&counters->pieces, function);

    for (size_t which = 0; place == BURST_WHOLE && which < FUNCTION_COUNTERS; which++) {
        span_counts_await(&counters->by_function[which], function);
    }
    if (UNLIKELY(place == BURST_ON_EDGE)) {
        counters->streak.last_time = 0;
    }
}

/* Running states that overlap are one burst. */
static inline void begin_burst(struct counters *counters, struct interval burst)
{
    struct burst_pieces *pieces = &counters->pieces;

    if (pieces->is_in_burst && burst.start < pieces->burst.end) {
        pieces->burst.end = larger(pieces->burst.end, burst.end);
        return;
    }
    if (pieces->is_in_burst) {
        end_burst(counters);
    }
    pieces->burst = burst;
    pieces->is_in_burst = true;
}

static inline int64_t function_of_open_burst(struct counters *counters, uint64_t time)
{
    return counters->pieces.is_in_burst ? function_at(counters, time) : NO_SPAN;
}

static void end_streak(struct counters *counters)
{
    struct streak *streak = &counters->streak;

    for (size_t slot = 0; streak->set != NULL && slot < streak->set->slot_count; slot++) {
        struct counter_sum *sum = counter_sums_of(&counters->sums, streak->set->types.slots[slot]);

        sum->total = saturating_add(sum->total, streak->totals[slot]);
        sum->useful = saturating_add(sum->useful, streak->useful[slot]);
        sum->mark = streak->mark;
    }
    streak->set = NULL;
}

static void begin_streak(struct counters *counters, const struct counter_set *set, uint64_t time)
{
    counters->streak = (struct streak){
        .set = set,
        .function_slots = {-1, -1},
        .mark = burst_pieces_mark(&counters->pieces, time),
        .last_time = smaller(windows_next_edge(counters->windows, time),
                             phase_counts_next_edge(counters->phases, time)),
        .is_analysed = windows_hold(counters->windows, time),
    };
    for (int slot = 0; slot < READING_SLOTS; slot++) {
        for (size_t which = 0; which < FUNCTION_COUNTERS; which++) {
            if (set->types.slots[slot] == counters->function_types[which]) {
                counters->streak.function_slots[which] = slot;
            }
        }
    }
}

static void take_value(struct counters *counters, uint32_t type, struct counted reading)
{
    size_t which = type == counters->function_types[INSTRUCTIONS] ? INSTRUCTIONS : CYCLES;

    if (type != counters->function_types[which]) {
        counter_sums_take(&counters->sums, &counters->pieces, type, reading, NULL);
        return;
    }

    const struct counter_sum *sum = counter_sums_of(&counters->sums, type);
    struct interval burst = counters->pieces.burst;
    struct interval piece = {larger(burst.start + 1, sum->mark.next_time) - 1,
                             smaller(burst.end, reading.time)};
    uint64_t before = sum->useful;

    counter_sums_take(&counters->sums, &counters->pieces, type, reading,
                      &counters->by_function[which]);
    phase_counts_take(&counters->by_phase[which], reading.time, piece, before, sum->useful);
}

static void take_any_reading(struct counters *counters, const struct counter_reading *reading)
{
    end_streak(counters);
    if (reading->set == SET_CHANGE) {
        counter_sums_change_set(&counters->sums, &counters->pieces, reading->time,
                                reading->slots[0]);
        return;
    }

    const struct counter_set *set = counter_sets_find(&counters->trace->counter_sets, reading->set);
    struct counted counted = {reading->time, 0, function_of_open_burst(counters, reading->time)};

    for (size_t slot = 0; set != NULL && slot < set->slot_count; slot++) {
        uint32_t type = set->types.slots[slot];

        counted.value = reading->slots[slot];
        if (slot + 1 < set->slot_count && set->types.slots[slot + 1] == SLOT_HIGH_HALF) {
            counted.value |= (uint64_t)reading->slots[++slot] << 32;
        }
        take_value(counters, type, counted);
    }
    if (set != NULL && set->is_plain) {
        begin_streak(counters, set, reading->time);
    }
}

/* A streak ends with its slice. */
static inline void add_to_streak(struct counters *counters, const struct counter_reading *reading,
                                 bool is_useful)
{
    struct streak *streak = &counters->streak;

    reading_add_to(reading, streak->totals);
    if (!is_useful) {
        return;
    }
    reading_add_to(reading, streak->useful);

    int64_t inside = function_of_open_burst(counters, reading->time);
    for (size_t which = 0; which < FUNCTION_COUNTERS; which++) {
        int slot = streak->function_slots[which];
        if (slot >= 0) {
            span_counts_add(&counters->by_function[which], inside, reading->slots[slot]);
            span_counts_credit(&counters->by_function[which], reading->slots[slot]);
        }
    }
}

/* The same as take_any_reading(), for a reading that ends at most one piece. Returns false for the
 * others.
 */
static inline bool extend_streak(struct counters *counters, const struct counter_reading *reading)
{
    struct streak *streak = &counters->streak;
    const struct burst_pieces *pieces = &counters->pieces;
    uint64_t piece_count = pieces->whole_count - streak->mark.whole_count + pieces->is_in_burst;
    uint64_t time = reading->time;

    if (streak->set == NULL || streak->set->number != reading->set || piece_count > 1 ||
        time < streak->mark.next_time || time > streak->last_time ||
        reading_may_be_garbage(reading, time - streak->mark.next_time)) {
        return false;
    }
    if (streak->is_analysed) {
        add_to_streak(counters, reading, piece_count == 1);
    }
    streak->mark.whole_count = pieces->whole_count;
    streak->mark.next_time = time + 1;
    return true;
}

static void divide_stretch(struct counters *counters, const struct plain_stretch *stretch)
{
    for (size_t i = 0; i < stretch->burst_count; i++) {
        int64_t function = function_at(counters, stretch->bursts[i].end);

        for (size_t which = 0; which < FUNCTION_COUNTERS; which++) {
            int slot = counters->streak.function_slots[which];
            if (slot >= 0) {
                span_counts_add(&counters->by_function[which], function,
                                stretch->closers[i]->slots[slot]);
            } else {
                span_counts_await(&counters->by_function[which], function);
            }
        }
    }
}

/* The same for a whole stretch, after its anchor. */
static bool extend_streak_by_stretch(struct counters *counters,
                                     const struct counter_reading *anchor,
                                     const struct plain_stretch *stretch)
{
    struct streak *streak = &counters->streak;

    if (streak->set == NULL || stretch->time.end > streak->last_time ||
        !burst_pieces_take_stretch(&counters->pieces, &streak->mark, stretch)) {
        return false;
    }
    for (size_t i = 1; i <= stretch->reading_count; i++) {
        reading_add_to(&anchor[i], streak->totals);
    }
    for (size_t i = 0; i < stretch->burst_count; i++) {
        reading_add_to(stretch->closers[i], streak->useful);
    }
    if (counters->region_list->count > 0) {
        divide_stretch(counters, stretch);
    }
    return true;
}

static void visit(void *state, const struct slice *slice)
{
    struct counters *counters = state;
    const struct counter_reading *readings = slice->lanes[LANE_READINGS].records;
    const struct plain_stretch *stretch = slice->plain_stretches;
    size_t burst = 0;

    if (!slice->place.has_readings) {
        return;
    }
    for (size_t i = 0; i < slice->lanes[LANE_READINGS].count; i++) {
        uint64_t time = readings[i].time;

        for (; burst < slice->burst_count && slice->bursts[burst].start < time; burst++) {
            begin_burst(counters, slice->bursts[burst]);
        }
        if (counters->pieces.is_in_burst && counters->pieces.burst.end <= time) {
            end_burst(counters);
        }
        if (!extend_streak(counters, &readings[i])) {
            take_any_reading(counters, &readings[i]);
        }
        if (i == stretch->anchor) {
            if (extend_streak_by_stretch(counters, &readings[i], stretch)) {
                i += stretch->reading_count;
                burst += stretch->burst_count;
            }
            stretch++;
        }
    }
    for (; burst < slice->burst_count; burst++) {
        begin_burst(counters, slice->bursts[burst]);
    }
    end_streak(counters);
}

static uint64_t trusted_count(const struct thread_row *thread, int64_t count, int64_t live_ns,
                              int64_t garbage_readings)
{
    bool is_whole = (double)live_ns >= LEAST_LIVE_SHARE * (double)thread->useful_ns;

    return count == 0 || (is_whole && garbage_readings == 0) ? (uint64_t)count : UINT64_MAX;
}

static void finish_phases(struct counters *counters, const struct thread_row *thread)
{
    phase_counts_finish(&counters->by_phase[INSTRUCTIONS],
                        trusted_count(thread, thread->useful_instructions,
                                      thread->instructions_live_ns,
                                      thread->garbage_instruction_readings));
    phase_counts_finish(&counters->by_phase[CYCLES],
                        trusted_count(thread, thread->useful_cycles, thread->cycles_live_ns,
                                      thread->garbage_cycle_readings));
}

static void end_thread(void *state, const struct place *place, struct thread_summary *summary)
{
    struct counters *counters = state;
    const uint64_t *instructions = counters->by_function[INSTRUCTIONS].sums.items;
    const uint64_t *cycles = counters->by_function[CYCLES].sums.items;

    for (size_t i = 0; i < counters->region_list->functions.entries.count; i++) {
        summary->functions[i].useful_instructions = table_sum(instructions[i]);
        summary->functions[i].useful_cycles = table_sum(cycles[i]);
    }
    counter_sums_finish(&counters->sums, &counters->pieces, &summary->row, &counters->rows.rows);
    finish_phases(counters, &summary->row);
    counter_sums_warn(&counters->sums, counters->output, place);
    output_post_if_full(counters->output, &counters->rows, place);

    counter_sums_free(&counters->sums);
    burst_pieces_free(&counters->pieces);
}

static void leave_rank(void *state, const struct place *place)
{
    struct counters *counters = state;

    output_post(counters->output, &counters->rows, place);
}

const struct analysis counters_analysis = {
    .create = create,
    .destroy = destroy,
    .begin_thread = begin_thread,
    .visit = visit,
    .end_thread = end_thread,
    .leave_rank = leave_rank,
};
