/* Hardware counters, in all and in useful time, as Paraver attributes them.
 *
 * A reading is the count since the thread's previous reading of that counter. It counts as useful
 * once for each burst that has ended since then, and once more if it lies inside a burst. Of
 * readings with one time, only the first is useful. Each of these pieces belongs to the window and
 * the region in which it ends.
 */
#include "base/memory.h"
#include "trace/analyses/analysis.h"
#include "trace/records/counter_sets.h"

/* These are also summed for each function. */
enum function_counter {
    INSTRUCTIONS,
    CYCLES,
    FUNCTION_COUNTERS,
};

enum {
    NO_FUNCTION = -1
};

/* What a thread counted in the regions of one function. */
struct function_counts {
    uint64_t counts[FUNCTION_COUNTERS];
};

struct counter {
    uint64_t type;
    uint64_t total;
    uint64_t useful;
    uint64_t bursts_taken; /* how many had ended at its last reading */
    uint64_t next_time;    /* one past its last reading */
};

/* Bursts in the regions of one function that await a counter's next reading. */
struct unread_bursts {
    struct map by_function; /* of struct unread_count */
    uint64_t latest_function;
    uint64_t latest_count; /* most often there is one function, which then needs no map */
};

struct unread_count {
    uint64_t function;
    uint64_t count;
};

/* Consecutive readings of one plain set. Its counters are in step, so they share one weight. */
struct streak {
    const struct counter_set *set; /* NULL if there is none */
    int function_slots[FUNCTION_COUNTERS];
    uint64_t bursts_taken;
    uint64_t next_time;
    uint64_t sums[2][2][READING_SLOTS]; /* by whether a reading is in a window, and is useful */
};

/* The first that does not end before the current time. */
struct current_region {
    uint64_t start;
    uint64_t after_end;
    int64_t function;
};

struct counters {
    const struct windows *windows;
    const struct labels *labels;
    const struct vector *counter_sets;
    struct region_list *region_list;
    struct analysis_output output;

    uint32_t function_types[FUNCTION_COUNTERS];
    struct vector functions; /* of struct function_counts, in the order of the region list */
    struct map by_type;
    struct streak streak;
    struct unread_bursts unread[FUNCTION_COUNTERS];
    struct interval burst; /* the latest, while it has not ended */
    bool is_in_burst;
    uint64_t bursts_ended;
    struct current_region region;
    uint64_t next_region;
    struct table rows;
};

static void *create(const struct analysis_setup *setup)
{
    struct counters *counters = allocate(1, sizeof *counters);

    counters->windows = setup->windows;
    counters->labels = &setup->trace->labels;
    counters->counter_sets = &setup->trace->counter_sets;
    counters->region_list = setup->regions;
    counters->output = setup->output;
    counters->function_types[INSTRUCTIONS] = setup->trace->meanings.instructions;
    counters->function_types[CYCLES] = setup->trace->meanings.cycles;
    counters->functions = VECTOR_OF(struct function_counts);
    counters->by_type = MAP_OF(struct counter, uint64_t);
    for (size_t which = 0; which < FUNCTION_COUNTERS; which++) {
        counters->unread[which].by_function = MAP_OF(struct unread_count, uint64_t);
    }
    counters->rows = table_make(&counters_table);
    return counters;
}

static void forget_thread(struct counters *counters)
{
    map_free(&counters->by_type);
    for (size_t which = 0; which < FUNCTION_COUNTERS; which++) {
        map_free(&counters->unread[which].by_function);
        counters->unread[which].latest_count = 0;
    }
    counters->burst = (struct interval){0};
    counters->is_in_burst = false;
    counters->bursts_ended = 0;
    counters->region = (struct current_region){0};
    counters->next_region = 0;
}

static void destroy(void *state)
{
    struct counters *counters = state;

    forget_thread(counters);
    vector_free(&counters->functions);
    table_free(&counters->rows);
    free(counters);
}

static void begin_thread(void *state, const struct place *place)
{
    struct counters *counters = state;

    (void)place;
    counters->functions.count = 0;
    vector_resize(&counters->functions, counters->region_list->functions.entries.count);
}

static inline void add_weighted(uint64_t *sum, uint64_t value, uint64_t weight)
{
    uint64_t product = 0;

    *sum = __builtin_mul_overflow(value, weight, &product) ? UINT64_MAX
                                                           : saturating_add(*sum, product);
}

/* The function of the region in which a piece that ends at `time` lies. Times must not fall. */
static inline int64_t function_at(struct counters *counters, uint64_t time)
{
    while (counters->region.after_end <= time) {
        counters->region = (struct current_region){UINT64_MAX, UINT64_MAX, NO_FUNCTION};
        if (counters->next_region < counters->region_list->count) {
            const struct region *next =
                region_list_at(counters->region_list, counters->next_region++);
            counters->region = (struct current_region){next->start, next->end + 1, next->function};
        }
    }
    return counters->region.start < time ? counters->region.function : NO_FUNCTION;
}

static inline void await_reading(struct unread_bursts *unread, uint64_t function)
{
    if (UNLIKELY(unread->latest_function != function && unread->latest_count > 0)) {
        struct unread_count *earlier =
            map_enter(&unread->by_function, &unread->latest_function, NULL);
        earlier->count += unread->latest_count;
        unread->latest_count = 0;
    }
    unread->latest_function = function;
    unread->latest_count++;
}

static inline void end_burst(struct counters *counters)
{
    int64_t function = function_at(counters, counters->burst.end);

    counters->is_in_burst = false;
    counters->bursts_ended += windows_hold_end(counters->windows, counters->burst.end);
    for (size_t which = 0; function != NO_FUNCTION && which < FUNCTION_COUNTERS; which++) {
        await_reading(&counters->unread[which], (uint64_t)function);
    }
}

/* Running states that overlap are one burst. */
static inline void begin_burst(struct counters *counters, struct interval burst)
{
    if (counters->is_in_burst && burst.start < counters->burst.end) {
        counters->burst.end = larger(counters->burst.end, burst.end);
        return;
    }
    if (counters->is_in_burst) {
        end_burst(counters);
    }
    counters->burst = burst;
    counters->is_in_burst = true;
}

static inline int64_t function_of_open_burst(struct counters *counters, uint64_t time)
{
    return counters->is_in_burst ? function_at(counters, time) : NO_FUNCTION;
}

static void credit_earlier_functions(struct unread_bursts *unread,
                                     struct function_counts *functions, size_t which,
                                     uint64_t value)
{
    for (size_t i = 0; i < unread->by_function.entries.count; i++) {
        const struct unread_count *earlier = vector_at(&unread->by_function.entries, i);
        add_weighted(&functions[earlier->function].counts[which], value, earlier->count);
    }
    map_free(&unread->by_function);
}

static inline void credit_functions(struct counters *counters, size_t which, int64_t inside,
                                    uint64_t value)
{
    struct function_counts *functions = counters->functions.items;
    struct unread_bursts *unread = &counters->unread[which];

    if (inside != NO_FUNCTION) {
        add_weighted(&functions[inside].counts[which], value, 1);
    }
    if (unread->latest_count > 0) {
        add_weighted(&functions[unread->latest_function].counts[which], value,
                     unread->latest_count);
        unread->latest_count = 0;
    }
    if (UNLIKELY(unread->by_function.entries.count > 0)) {
        credit_earlier_functions(unread, functions, which, value);
    }
}

static struct counter *counter_of(struct counters *counters, uint64_t type)
{
    return MAP_ENTER(&counters->by_type, &type);
}

static void end_streak(struct counters *counters)
{
    struct streak *streak = &counters->streak;

    for (size_t slot = 0; streak->set != NULL && slot < streak->set->slot_count; slot++) {
        struct counter *counter = counter_of(counters, streak->set->types.slots[slot]);
        uint64_t both = streak->sums[true][true][slot];

        counter->total = saturating_add(counter->total, both + streak->sums[true][false][slot]);
        counter->useful = saturating_add(counter->useful, both + streak->sums[false][true][slot]);
        counter->bursts_taken = streak->bursts_taken;
        counter->next_time = streak->next_time;
    }
    streak->set = NULL;
}

static void begin_streak(struct counters *counters, const struct counter_set *set, uint64_t time)
{
    counters->streak = (struct streak){
        .set = set,
        .function_slots = {-1, -1},
        .bursts_taken = counters->bursts_ended,
        .next_time = time + 1,
    };
    for (int slot = 0; slot < READING_SLOTS; slot++) {
        for (size_t which = 0; which < FUNCTION_COUNTERS; which++) {
            if (set->types.slots[slot] == counters->function_types[which]) {
                counters->streak.function_slots[which] = slot;
            }
        }
    }
}

static void take_value(struct counters *counters, uint32_t type, uint64_t time, uint64_t value)
{
    struct counter *counter = counter_of(counters, type);
    bool is_held = windows_hold_end(counters->windows, time);

    add_weighted(&counter->total, value, is_held);
    if (time < counter->next_time) {
        return;
    }
    add_weighted(&counter->useful, value,
                 counters->bursts_ended - counter->bursts_taken +
                     (counters->is_in_burst && is_held));
    counter->bursts_taken = counters->bursts_ended;
    counter->next_time = time + 1;
    for (size_t which = 0; which < FUNCTION_COUNTERS; which++) {
        if (type == counters->function_types[which]) {
            credit_functions(counters, which, function_of_open_burst(counters, time), value);
        }
    }
}

static void take_any_reading(struct counters *counters, const struct counter_reading *reading)
{
    const struct counter_set *set = counter_sets_find(counters->counter_sets, reading->set);

    end_streak(counters);
    for (size_t slot = 0; set != NULL && slot < set->slot_count; slot++) {
        uint32_t type = set->types.slots[slot];
        uint64_t value = reading->slots[slot];
        if (slot + 1 < set->slot_count && set->types.slots[slot + 1] == SLOT_HIGH_HALF) {
            value |= (uint64_t)reading->slots[++slot] << 32;
        }
        take_value(counters, type, reading->time, value);
    }
    if (set != NULL && set->is_plain) {
        begin_streak(counters, set, reading->time);
    }
}

/* The same as take_any_reading(), for nearly all readings. Returns false for the others. */
static inline bool extend_streak(struct counters *counters, const struct counter_reading *reading)
{
    struct streak *streak = &counters->streak;
    uint64_t weight = counters->bursts_ended - streak->bursts_taken + counters->is_in_burst;

    if (streak->set == NULL || streak->set->number != reading->set || weight > 1 ||
        reading->time < streak->next_time) {
        return false;
    }

    /* A streak ends with its slice, long before these sums of 32-bit values can overflow. */
    bool is_held = windows_hold_end(counters->windows, reading->time);
    uint64_t *sums = streak->sums[is_held][counters->is_in_burst ? is_held : weight];
    uint32_t values[READING_SLOTS];

    memcpy(values, reading->slots, sizeof values);
#pragma GCC unroll 1
    for (size_t slot = 0; slot < READING_SLOTS; slot++) {
        sums[slot] += values[slot];
    }
    streak->bursts_taken = counters->bursts_ended;
    streak->next_time = reading->time + 1;

    int64_t inside = function_of_open_burst(counters, reading->time);
    for (size_t which = 0; counters->region_list->count > 0 && which < FUNCTION_COUNTERS; which++) {
        int slot = streak->function_slots[which];
        if (slot >= 0) {
            credit_functions(counters, which, inside, values[slot]);
        }
    }
    return true;
}

static void visit(void *state, const struct slice *slice)
{
    struct counters *counters = state;
    const struct counter_reading *readings = slice->lanes[LANE_READINGS].records;
    size_t burst = 0;

    if (!slice->place.has_readings) {
        return;
    }
    for (size_t i = 0; i < slice->lanes[LANE_READINGS].count; i++) {
        uint64_t time = readings[i].time;

        for (; burst < slice->burst_count && slice->bursts[burst].start < time; burst++) {
            begin_burst(counters, slice->bursts[burst]);
        }
        if (counters->is_in_burst && counters->burst.end <= time) {
            end_burst(counters);
        }
        if (!extend_streak(counters, &readings[i])) {
            take_any_reading(counters, &readings[i]);
        }
    }
    for (; burst < slice->burst_count; burst++) {
        begin_burst(counters, slice->bursts[burst]);
    }
    end_streak(counters);
}

static void end_thread(void *state, const struct place *place, struct thread_summary *summary)
{
    struct counters *counters = state;
    uint64_t overflows = 0;

    map_sort(&counters->by_type, compare_leading_words);
    for (size_t i = 0; i < counters->by_type.entries.count; i++) {
        const struct counter *counter = vector_at(&counters->by_type.entries, i);
        struct counter_row row = {
            .thread = summary->row.thread,
            .type = (int64_t)counter->type,
            .name = labels_type(counters->labels, (uint32_t)counter->type),
            .total = table_sum(counter->total),
            .useful = table_sum(counter->useful),
        };
        vector_append(&counters->rows.rows, &row, 1);
        overflows += row.total == SUM_OVERFLOWED || row.useful == SUM_OVERFLOWED;
        if (counter->type == counters->function_types[INSTRUCTIONS]) {
            summary->row.useful_instructions = row.useful;
        } else if (counter->type == counters->function_types[CYCLES]) {
            summary->row.useful_cycles = row.useful;
        }
    }
    for (size_t i = 0; i < counters->functions.count; i++) {
        const struct function_counts *function = vector_at(&counters->functions, i);
        summary->functions[i].useful_instructions = table_sum(function->counts[INSTRUCTIONS]);
        summary->functions[i].useful_cycles = table_sum(function->counts[CYCLES]);
    }
    output_warn(counters->output, place, "counter_overflow",
                "a counter's readings are garbage: their sum passes 2^63, and is given as -1",
                overflows, UINT64_MAX);
    output_post_if_full(counters->output, &counters->rows, place);
    forget_thread(counters);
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
