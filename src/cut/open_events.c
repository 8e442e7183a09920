#include "cut/open_events.h"

#include "base/integers.h"

struct open_events open_events_make(const struct meanings *meanings)
{
    return (struct open_events){.meanings = meanings,
                                .types = MAP_OF(struct type_history, uint32_t)};
}

static struct type_history *history_at(const struct open_events *events, size_t index)
{
    return vector_at(&events->types.entries, index);
}

void open_events_free(struct open_events *events)
{
    for (size_t i = 0; i < events->types.entries.count; i++) {
        vector_free(&history_at(events, i)->open);
    }
    map_free(&events->types);
}

struct type_history *open_events_look_up(struct open_events *events, uint32_t type)
{
    bool is_new = false;
    struct type_history *history = map_enter(&events->types, &type, &is_new);

    if (is_new) {
        history->role = event_role_of(events->meanings, type);
        history->open = VECTOR_OF(struct opening);
        memset(events->recent, 0, sizeof events->recent); /* the entries may have moved */
    }
    events->recent[hash_to_bits(type, RECENT_TYPE_BITS)] = history;
    return history;
}

static bool is_either(const struct open_events *events, uint32_t type, enum event_kind kind,
                      enum event_kind other_kind)
{
    return type == events->meanings->types[kind] || type == events->meanings->types[other_kind];
}

static bool is_region(const struct open_events *events, uint32_t type)
{
    return is_either(events, type, KIND_PARALLEL, KIND_NEW_PARALLEL);
}

static void note_region_names(struct open_events *events, const struct type_history *history,
                              const struct opening *opening)
{
    bool is_line = is_either(events, history->type, KIND_OUTLINED_LINE, KIND_NEW_OUTLINED_LINE);

    if (is_region(events, history->type) && history->open.count == 0) {
        memset(events->region_names, 0, sizeof events->region_names);
    } else if ((is_line || is_either(events, history->type, KIND_OUTLINED, KIND_NEW_OUTLINED)) &&
               events->region_names[is_line].event.value == 0) {
        events->region_names[is_line] = *opening;
    }
}

void open_events_take(struct open_events *events, struct type_history *history,
                      const struct whole_record *event)
{
    struct vector *open = &history->open;
    uint64_t order = UINT64_MAX;

    if (history->role != ROLE_NESTED) {
        open->count = 0;
    } else if (event->value == 0) {
        open->count -= open->count > 0;
    } else {
        order = 2 * events->nested_count++; /* leaves room for add_region_names() */
        note_region_names(events, history, &(struct opening){*event, order});
        open->count -= open->count == DEEPEST_NESTING;
    }
    if (event->value != 0 && history->role != ROLE_MOMENT) {
        *(struct opening *)vector_extend(open, 1) = (struct opening){*event, order};
    }
}

/* Events of one moment and different types reach a cut in no set order, unless they are nested. */
static int compare_openings(const void *left, const void *right)
{
    const struct opening *a = left;
    const struct opening *b = right;

    if (a->event.time != b->event.time) {
        return THREE_WAY(a->event.time, b->event.time);
    }
    return a->order != b->order ? THREE_WAY(a->order, b->order)
                                : THREE_WAY(a->event.type, b->event.type);
}

/* What ends at the very start has no part in the cut. Returns whether the event is such an end. */
static bool end_earlier(struct open_events *events, struct whole_record event)
{
    struct type_history *history = open_events_history(events, event.type);
    bool is_nested = history->role == ROLE_NESTED;

    if (history->role == ROLE_DETAIL) {
        return false;
    }

    bool ends_earlier = history->open.count > 0 && history->open.count == history->depth_at_start &&
                        (event.value == 0 || !is_nested);
    if (ends_earlier) {
        history->depth_at_start = --history->open.count;
    } else if (is_nested && event.value != 0) {
        vector_push(&history->open);
    } else if (is_nested) {
        history->open.count -= history->open.count > 0;
    }
    return ends_earlier && event.value == 0 && history->role != ROLE_SETTING;
}

static bool has_call_from(const struct open_events *events, uint64_t time)
{
    for (enum event_kind kind = 0; kind < MPI_KIND_COUNT; kind++) {
        const struct type_history *call = map_find(&events->types, &events->meanings->types[kind]);

        if (call != NULL && call->depth_at_start > 0 &&
            ((const struct opening *)call->open.items)->event.time == time) {
            return true;
        }
    }
    return false;
}

/* A thread that has done its share of a region, and waits for the team, has closed the function. */
static void add_region_names(const struct open_events *events, struct vector *openings)
{
    const struct opening *all = openings->items;
    bool is_open[COUNT_OF(events->region_names)] = {false};
    bool is_in_region = false;

    for (size_t i = 0; i < openings->count; i++) {
        is_in_region |= is_region(events, all[i].event.type);
        for (size_t name = 0; name < COUNT_OF(is_open); name++) {
            is_open[name] |= all[i].order == events->region_names[name].order;
        }
    }
    for (size_t name = 0; name < COUNT_OF(is_open); name++) {
        struct opening opening = events->region_names[name];

        if (is_in_region && opening.event.value != 0 && !is_open[name]) {
            vector_append(openings, &opening, 1);
            opening.event.value = 0;
            opening.order++;
            vector_append(openings, &opening, 1);
        }
    }
}

static struct vector list_reopened(const struct open_events *events)
{
    struct vector openings = VECTOR_OF(struct opening);

    for (size_t i = 0; i < events->types.entries.count; i++) {
        const struct type_history *history = history_at(events, i);
        const struct opening *open = history->open.items;

        if (history->depth_at_start > 0 &&
            (history->role != ROLE_DETAIL || has_call_from(events, open->event.time))) {
            vector_append(&openings, open, history->depth_at_start);
        }
    }
    add_region_names(events, &openings);
    vector_sort(&openings, compare_openings);
    return openings;
}

void open_events_reopen(struct open_events *events, uint64_t start, struct vector *moment)
{
    struct vector result = VECTOR_OF(struct whole_record);
    struct whole_record *given = moment->items;
    size_t kept = 0;

    for (size_t i = 0; i < events->types.entries.count; i++) {
        history_at(events, i)->depth_at_start = history_at(events, i)->open.count;
    }
    for (size_t i = 0; i < moment->count; i++) {
        if (!end_earlier(events, given[i])) {
            given[kept++] = given[i];
        }
    }

    struct vector openings = list_reopened(events);
    for (size_t i = 0; i < openings.count; i++) {
        struct whole_record event = ((const struct opening *)vector_at(&openings, i))->event;
        event.time = start;
        vector_append(&result, &event, 1);
    }
    vector_append(&result, given, kept);
    vector_free(&openings);
    vector_free(moment);
    *moment = result;

    for (size_t i = 0; i < events->types.entries.count; i++) {
        history_at(events, i)->open.count = 0;
    }
}

void open_events_close(const struct open_events *events, uint64_t end, struct vector *moment)
{
    struct vector openings = VECTOR_OF(struct opening);

    for (size_t i = 0; i < events->types.entries.count; i++) {
        const struct type_history *history = history_at(events, i);

        if (history->role == ROLE_CALL || history->role == ROLE_NESTED ||
            (history->role == ROLE_SETTING && history->ends_later)) {
            vector_append(&openings, history->open.items, history->open.count);
        }
    }
    vector_sort(&openings, compare_openings);
    for (size_t i = openings.count; i > 0; i--) {
        struct whole_record event = ((const struct opening *)vector_at(&openings, i - 1))->event;
        vector_append(moment, &(struct whole_record){end, 0, event.type, event.cpu}, 1);
    }
    vector_free(&openings);
}
