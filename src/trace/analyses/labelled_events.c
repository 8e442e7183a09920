/* How often each labelled value of an event was set, and how long it held: /events. Samples are
 * events too, and also make /samples_by_function.
 */
#include "base/memory.h"
#include "base/string_set.h"
#include "tables/code_tables.h"
#include "trace/analyses/analysis.h"
#include "trace/records/type_cache.h"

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

struct labelled_events {
    const struct analysis_setup *setup;
    struct map totals;
    struct map held;
    uint64_t visit; /* rises by VISIT_STEP with each thread */
    struct recent_event recent[1 << RECENT_BITS];
};

static void *create(const struct analysis_setup *setup)
{
    struct labelled_events *events = allocate(1, sizeof *events);

    events->setup = setup;
    events->totals = MAP_OF(struct event_total, struct event_key);
    events->held = MAP_OF(struct held_value, uint64_t);
    events->visit = VISIT_STEP;
    map_enter(&events->totals, &(struct event_key){UINT64_MAX, 0}, NULL);
    return events;
}

static void destroy(void *state)
{
    struct labelled_events *events = state;

    map_free(&events->totals);
    map_free(&events->held);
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

static inline void take_event(struct labelled_events *events, const struct windows *windows,
                              uint32_t type, struct event event)
{
    uint32_t mixed = ((uint32_t)event.value + (type << 12)) * 0x9e3779b1U;
    struct recent_event *recent = &events->recent[mixed >> (32 - RECENT_BITS)];

    if (UNLIKELY(recent->value != event.value || recent->stamp != events->visit + type)) {
        *recent = look_up(events, type, event.value);
    }

    struct held_value *held = (struct held_value *)events->held.entries.items + recent->held;
    struct event_total *totals = events->totals.entries.items;
    size_t total = recent->total;

    totals[total].count += windows_hold(windows, event.time);
    release(totals, held, windows_time_before(windows, event.time));
    held->total = total;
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
    const struct windows windows = *events->setup->windows;
    const uint32_t *types = events->setup->trace->meanings.types;
    const struct event *calls = slice->lanes[LANE_EVENTS].records;
    const struct event *others = slice->lanes[LANE_LABELLED].records;
    size_t call_count = slice->lanes[LANE_EVENTS].count;
    size_t other_count = slice->lanes[LANE_LABELLED].count;

    if (!slice->place.is_in_application) {
        return;
    }
    for (size_t i = 0; i < call_count; i++) {
        if (kind_is_call(calls[i].kind)) {
            take_event(events, &windows, types[calls[i].kind], calls[i]);
        }
    }
    for (size_t i = 0; i < other_count; i++) {
        take_event(events, &windows, others[i].kind, others[i]);
    }
    if (slice->is_last) {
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

        struct event_total *total =
            map_enter(&((struct labelled_events *)state)->totals, &more.key, NULL);
        total->count += more.count;
        total->time = saturating_add(total->time, more.time);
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
