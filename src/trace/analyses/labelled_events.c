/* How often each labelled value of an event was set, and how long it held: /events. Samples are
 * events too, and also make /samples_by_function.
 */
#include "base/memory.h"
#include "base/string_set.h"
#include "tables/code_tables.h"
#include "trace/analyses/analysis.h"

struct event_key {
    uint64_t type;
    uint64_t value;
};

struct event_total {
    struct event_key key;
    uint64_t count;
    uint64_t time;
};

/* The first total takes all values without a label, which may be as many as the events. */
enum {
    UNLABELLED
};

/* What one type holds on the thread. */
struct held_value {
    uint64_t type;
    uint64_t since; /* by windows_time_before() */
    size_t total;   /* its place */
};

enum {
    RECENT_BITS = 10
};

#define VISIT_STEP (UINT64_C(1) << 32)

/* Saves the two searches for a type and a value that came lately on the thread. */
struct recent_event {
    uint64_t value;
    uint64_t stamp; /* the type plus the visit */
    uint32_t held;
    uint32_t total;
};

struct callee_sums {
    uint64_t count;
    uint64_t time;
};

/* What one kind of call holds on the thread. */
struct held_callee {
    uint64_t since;
    size_t place; /* among the sums: its number plus 1, or 0 for none */
};

struct labelled_events {
    const struct analysis_setup *setup;
    struct map totals;
    struct map held;
    uint64_t visit; /* rises by VISIT_STEP with each thread */
    struct recent_event recent[1 << RECENT_BITS];

    struct vector callee_sums; /* of the thread */
    struct held_callee held_callees[CALL_KIND_COUNT];
};

static void *create(const struct analysis_setup *setup)
{
    struct labelled_events *events = allocate(1, sizeof *events);

    events->setup = setup;
    events->totals = MAP_OF(struct event_total, struct event_key);
    events->held = MAP_OF(struct held_value, uint64_t);
    events->visit = VISIT_STEP;
    events->callee_sums = VECTOR_OF(struct callee_sums);
    map_enter(&events->totals, &(struct event_key){UINT64_MAX, 0}, NULL);
    return events;
}

static void destroy(void *state)
{
    struct labelled_events *events = state;

    map_free(&events->totals);
    map_free(&events->held);
    vector_free(&events->callee_sums);
    free(events);
}

NEVER_INLINE struct recent_event look_up(struct labelled_events *events, uint32_t type,
                                         uint64_t value)
{
    struct event_key key = {type, value};
    const struct event_total *total = MAP_FIND(&events->totals, &key);
    const struct held_value *held = MAP_ENTER(&events->held, &key.type);

    if (total == NULL &&
        (type == EVENT_SAMPLE || labels_has_value(&events->setup->trace->labels, type, value))) {
        total = map_enter(&events->totals, &key, NULL);
    }
    return (struct recent_event){
        .value = value,
        .stamp = events->visit + type,
        .held = (uint32_t)map_index_of(&events->held, held),
        .total = total != NULL ? (uint32_t)map_index_of(&events->totals, total) : UNLABELLED,
    };
}

static inline void release(struct event_total *totals, struct held_value *held, uint64_t now)
{
    totals[held->total].time = saturating_add(totals[held->total].time, now - held->since);
    held->since = now;
}

static void take_events(struct labelled_events *events, struct record_span lane)
{
    const struct windows *windows = events->setup->windows;
    const struct event *event = lane.records;
    struct held_value *all_held = events->held.entries.items;
    struct event_total *totals = events->totals.entries.items;
    uint64_t first_stamp = events->visit;

    for (size_t left = lane.count; left > 0; left--, event++) {
        uint32_t type = event->kind;
        struct recent_event *recent =
            &events->recent[hash_to_bits((uint32_t)event->value + (type << 12), RECENT_BITS)];

        if (UNLIKELY(recent->value != event->value || recent->stamp != first_stamp + type)) {
            *recent = look_up(events, type, event->value);
            all_held = events->held.entries.items;
            totals = events->totals.entries.items;
        }

        struct held_value *held = &all_held[recent->held];
        size_t total = recent->total;
        uint64_t clock = windows_time_before(windows, event->time);

        totals[total].count += windows_hold(windows, event->time);
        release(totals, held, clock);
        held->total = total;
    }
}

static void take_call_events(struct labelled_events *events, const struct call_events *calls)
{
    const struct call_event *event = calls->events.items;

    vector_resize(&events->callee_sums, callee_count(calls) + 1);

    struct callee_sums *sums = events->callee_sums.items;
    for (size_t left = calls->events.count; left > 0; left--, event++) {
        struct held_callee *held = &events->held_callees[event->kind];

        sums[held->place].time += event->clock - held->since;
        *held = (struct held_callee){event->clock, event->callee + (size_t)1};
        sums[held->place].count += event->is_analysed;
    }
}

static void add_total(struct labelled_events *events, const struct event_total *more)
{
    struct event_total *total = map_enter(&events->totals, &more->key, NULL);

    total->count += more->count;
    total->time = saturating_add(total->time, more->time);
}

static void end_callees(struct labelled_events *events, const struct call_events *calls)
{
    const struct trace *trace = events->setup->trace;
    struct callee_sums *sums = events->callee_sums.items;

    for (size_t kind = 0; kind < CALL_KIND_COUNT; kind++) {
        struct held_callee *held = &events->held_callees[kind];

        sums[held->place].time += events->setup->windows->analysed - held->since;
        *held = (struct held_callee){0};
    }
    for (size_t number = 0; number < callee_count(calls); number++) {
        struct callee callee = callee_at(calls, number);
        uint32_t type = trace->meanings.types[callee.kind];

        if (labels_has_value(&trace->labels, type, callee.value)) {
            add_total(events, &(struct event_total){{type, callee.value},
                                                    sums[number + 1].count,
                                                    sums[number + 1].time});
        }
    }
    events->callee_sums.count = 0;
}

static void end_thread(struct labelled_events *events)
{
    for (size_t i = 0; i < events->held.entries.count; i++) {
        release(events->totals.entries.items, vector_at(&events->held.entries, i),
                events->setup->windows->analysed);
    }
    map_free(&events->held);
    events->visit += VISIT_STEP;
}

static void visit(void *state, const struct slice *slice)
{
    struct labelled_events *events = state;

    if (!slice->place.is_in_application) {
        return;
    }
    take_call_events(events, slice->call_events);
    take_events(events, slice->lanes[LANE_LABELLED]);
    if (slice->is_last) {
        end_callees(events, slice->call_events);
        end_thread(events);
    }
}

static bool pack_trace(void *state, struct vector *bytes)
{
    pack_items(bytes, &((struct labelled_events *)state)->totals.entries);
    return false;
}

static void merge_trace(void *state, struct unpacker *bytes)
{
    while (unpacker_has_more(bytes)) {
        struct event_total more;
        unpack_bytes(bytes, &more, sizeof more);
        add_total(state, &more);
    }
}

static int compare_keys(const void *left, const void *right)
{
    const struct event_key *a = left;
    const struct event_key *b = right;

    return a->type != b->type ? THREE_WAY(a->type, b->type) : THREE_WAY(a->value, b->value);
}

static int compare_samples(const void *left, const void *right)
{
    const struct sampled_function_row *a = left;
    const struct sampled_function_row *b = right;

    return a->count != b->count ? THREE_WAY(b->count, a->count) : strcmp(a->name, b->name);
}

/* Values that share a label are one function. */
static void post_samples(const struct labelled_events *events)
{
    const struct event_total *totals = events->totals.entries.items;
    struct table table = table_make(&samples_by_function_table);
    struct string_set names = {0};

    for (size_t i = 0; i < events->totals.entries.count; i++) {
        if (totals[i].key.type == EVENT_SAMPLE && totals[i].key.value != 0 && totals[i].count > 0) {
            const char *name =
                labels_value(&events->setup->trace->labels, EVENT_SAMPLE, totals[i].key.value);
            uint32_t number = string_set_intern(&names, name, strlen(name));

            vector_resize(&table.rows, names.count);
            struct sampled_function_row *row = vector_at(&table.rows, number);
            *row = (struct sampled_function_row){name, row->count + (int64_t)totals[i].count};
        }
    }
    vector_sort(&table.rows, compare_samples);
    output_post(events->setup->output, &table, NULL);
    table_free(&table);
    string_set_free(&names);
}

static void finish_trace(void *state)
{
    struct labelled_events *events = state;
    const struct labels *labels = &events->setup->trace->labels;
    struct table table = table_make(&events_table);

    map_sort(&events->totals, compare_keys);
    for (size_t i = 0; i < events->totals.entries.count; i++) {
        const struct event_total *total = vector_at(&events->totals.entries, i);
        uint32_t type = (uint32_t)total->key.type;

        if (type == total->key.type && (total->count > 0 || total->time > 0) &&
            labels_has_value(labels, type, total->key.value)) {
            *(struct event_row *)vector_push(&table.rows) = (struct event_row){
                .type = type,
                .value = total->key.value,
                .name = labels_value(labels, type, total->key.value),
                .count = (int64_t)total->count,
                .total_ns = table_sum(total->time),
                .type_name = labels_type(labels, type),
            };
        }
    }
    output_post(events->setup->output, &table, NULL);
    table_free(&table);
    post_samples(events);
}

const struct analysis labelled_events_analysis = {
    .create = create,
    .destroy = destroy,
    .visit = visit,
    .trace = {pack_trace, merge_trace},
    .finish_trace = finish_trace,
};
