#include "cut/window_filter.h"

#include "base/memory.h"
#include "cut/event_roles.h"

enum {
    CACHE_BITS = 11,
    CACHE_SIZE = 1 << CACHE_BITS,
    CACHE_WAYS = 4,               /* the entries, from its own on, in which a candidate may wait */
    EVENT_APPLICATION = 40000001, /* 1 where a thread begins, and 0 where it ends */
};

enum side {
    BEFORE,
    AFTER,
    SIDES,
};

enum need {
    NEED_NONE,
    NEED_NEAREST,
    NEED_ALL,
};

struct candidate {
    uint64_t key; /* the thread's index from 1, above the type; 0 if the entry is unused */
    uint64_t time;
    uint64_t value;
    uint32_t cpu;
    uint8_t need;
    bool is_waiting; /* it has not been filed */
};

struct known_type {
    uint64_t type; /* from 1; 0 if the entry is unused */
    uint8_t needs[SIDES];
    bool is_kept_inside;
};

struct window_filter {
    struct record_filter base; /* first, so that it stands for the whole */
    const struct excerpt *excerpt;
    struct vector span_ends; /* of uint64_t: where each thread's latest span of a GPU ends */
    struct known_type types[CACHE_SIZE];
    struct candidate candidates[SIDES][CACHE_SIZE + CACHE_WAYS];
};

static size_t spread(uint64_t number)
{
    return (number * 0x9e3779b97f4a7c15U) >> (64 - CACHE_BITS);
}

static struct known_type learn_type(const struct excerpt *excerpt, uint32_t type)
{
    static const uint8_t needs[][SIDES] = {
        [ROLE_MOMENT] = {NEED_NONE, NEED_NONE},      [ROLE_SETTING] = {NEED_NEAREST, NEED_NEAREST},
        [ROLE_CALL] = {NEED_NEAREST, NEED_NONE},     [ROLE_DETAIL] = {NEED_NEAREST, NEED_NONE},
        [ROLE_NESTED] = {NEED_ALL, NEED_NONE},       [ROLE_COUNTER] = {NEED_NEAREST, NEED_NEAREST},
        [ROLE_STATISTIC] = {NEED_NEAREST, NEED_ALL},
    };
    enum event_role role = event_role_of(excerpt->meanings, type);
    bool is_kept = !excerpt->keeps_only_bursts || role == ROLE_COUNTER ||
                   type == excerpt->meanings->types[KIND_COUNTER_SET];

    role = is_kept ? role : ROLE_MOMENT;
    return (struct known_type){type + 1ULL, {needs[role][BEFORE], needs[role][AFTER]}, is_kept};
}

static inline const struct known_type *find_type(struct window_filter *filter, uint64_t type)
{
    struct known_type *known = &filter->types[spread(type)];

    if (UNLIKELY(known->type != type + 1)) {
        *known = learn_type(filter->excerpt, (uint32_t)type);
    }
    return known;
}

static bool needs_all(struct recorder *recorder, uint32_t type, bool is_before)
{
    struct window_filter *filter = (struct window_filter *)recorder->settings.filter;

    return find_type(filter, type)->needs[is_before ? BEFORE : AFTER] == NEED_ALL;
}

static inline void file_event(struct recorder *recorder, struct thread_lanes *thread,
                              struct whole_record event)
{
    *(struct whole_record *)lanes_add(&recorder->lanes, thread, LANE_WHOLE_EVENTS) = event;
}

static void file_candidate(struct recorder *recorder, struct candidate *candidate)
{
    if (candidate->is_waiting) {
        file_event(recorder, lanes_of(&recorder->lanes, (uint32_t)(candidate->key >> 32) - 1),
                   (struct whole_record){candidate->time, candidate->value,
                                         (uint32_t)candidate->key, candidate->cpu});
        candidate->is_waiting = false;
    }
}

/* For a key that is not in its own entry. If the next ones are taken too, it takes its own. */
static struct candidate *place_candidate(struct window_filter *filter, struct recorder *recorder,
                                         enum side side, uint64_t key)
{
    struct candidate *ways = &filter->candidates[side][spread(key)];
    size_t way = 0;

    for (; way < CACHE_WAYS && ways[way].key != 0; way++) {
        if (ways[way].key == key) {
            return &ways[way];
        }
    }

    struct candidate *held = &ways[way % CACHE_WAYS];
    file_candidate(recorder, held);
    *held = (struct candidate){.key = key,
                               .time = side == BEFORE ? 0 : UINT64_MAX,
                               .need = find_type(filter, (uint32_t)key)->needs[side]};
    return held;
}

/* Of events with equal times, the last one read is nearest before the window, and the first after.
 */
ALWAYS_INLINE bool take_outside(struct window_filter *filter, struct recorder *recorder,
                                enum side side, const struct location *location, uint64_t time,
                                const uint64_t *pairs, const uint64_t *end)
{
    uint64_t thread = (uint64_t)(location->lanes - recorder->lanes.threads) + 1;

    for (; pairs < end; pairs += 2) {
        if (UNLIKELY(pairs[0] > UINT32_MAX)) {
            return false;
        }

        uint64_t key = thread << 32 | pairs[0];
        struct candidate *held = &filter->candidates[side][spread(key)];

        if (UNLIKELY(held->key != key)) {
            held = place_candidate(filter, recorder, side, key);
        }
        if (UNLIKELY(held->need == NEED_ALL)) {
            file_event(recorder, location->lanes,
                       (struct whole_record){time, pairs[1], (uint32_t)pairs[0], location->cpu});
        } else if (side == BEFORE ? time >= held->time : time < held->time) {
            held->time = time;
            held->value = pairs[1];
            held->cpu = location->cpu;
            held->is_waiting = held->need == NEED_NEAREST;
        }
    }
    return true;
}

static bool take_inside(struct window_filter *filter, struct recorder *recorder,
                        const struct location *location, uint64_t time, const uint64_t *pairs,
                        const uint64_t *end)
{
    bool has_rank = kept_ranks_has(&filter->excerpt->ranks, location->rank);
    bool keeps_all = !filter->excerpt->keeps_only_bursts;
    struct location own = *location; /* which no record can overwrite */

    for (; pairs < end; pairs += 2) {
        if (UNLIKELY(pairs[0] > UINT32_MAX)) {
            return false;
        }
        if (has_rank && (keeps_all || find_type(filter, pairs[0])->is_kept_inside)) {
            file_event(recorder, own.lanes,
                       (struct whole_record){time, pairs[1], (uint32_t)pairs[0], own.cpu});
        }
    }
    return true;
}

/* A format marks a thread's end by a moment without events, which a .prv cannot hold. */
static bool take_events(struct recorder *recorder, const struct location *location, uint64_t time,
                        const uint64_t *pairs, const uint64_t *end)
{
    static const uint64_t thread_end[] = {EVENT_APPLICATION, 0};
    struct window_filter *filter = (struct window_filter *)recorder->settings.filter;
    const struct excerpt *excerpt = filter->excerpt;
    bool has_rank = kept_ranks_has(&excerpt->ranks, location->rank);

    recorder->lanes.latest_time = larger(recorder->lanes.latest_time, time);
    if (UNLIKELY(pairs == end)) {
        pairs = thread_end;
        end = thread_end + COUNT_OF(thread_end);
    }
    if (has_rank && time < excerpt->window.start) {
        return take_outside(filter, recorder, BEFORE, location, time, pairs, end);
    }
    if (has_rank && time > excerpt->window.end) {
        return take_outside(filter, recorder, AFTER, location, time, pairs, end);
    }
    return take_inside(filter, recorder, location, time, pairs, end);
}

/* In a .prv an event holds until the next of its type, so spans cannot overlap: one begins when the
 * one before it has ended. A format gives a thread's spans in the order of time.
 */
static void take_span(struct recorder *recorder, const struct location *location, uint64_t start,
                      uint64_t end, const uint64_t *pairs, const uint64_t *pairs_end)
{
    struct window_filter *filter = (struct window_filter *)recorder->settings.filter;
    const uint64_t closing[] = {pairs[0], 0};

    if (filter->span_ends.count == 0) {
        vector_resize(&filter->span_ends, recorder->settings.header->thread_count);
    }

    uint64_t *latest_end = vector_at(
        &filter->span_ends, recorder->ranks[location->rank].first_thread + location->thread);
    if (end >= *latest_end) {
        take_events(recorder, location, larger(start, *latest_end), pairs, pairs_end);
        take_events(recorder, location, end, closing, closing + COUNT_OF(closing));
        *latest_end = end;
    }
}

static void take_state(struct recorder *recorder, const struct location *location,
                       struct state state)
{
    const struct excerpt *excerpt = ((struct window_filter *)recorder->settings.filter)->excerpt;

    if (state.end >= excerpt->window.start && state.begin <= excerpt->window.end &&
        kept_ranks_has(&excerpt->ranks, location->rank) &&
        (!excerpt->keeps_only_bursts ||
         (state.state == STATE_RUNNING && state.end - state.begin >= excerpt->shortest_burst))) {
        *(struct whole_record *)recorder_extend(recorder, location, LANE_WHOLE_STATES) =
            (struct whole_record){state.begin, state.end, state.state, location->cpu};
    }
}

static bool is_inside(const struct excerpt *excerpt, const struct location *end, uint64_t time)
{
    return time >= excerpt->window.start && time <= excerpt->window.end &&
           kept_ranks_has(&excerpt->ranks, end->rank);
}

/* Its ends are the call that sends it and its arrival. A receive may have been posted earlier. */
static bool keeps_message(const struct recorder *recorder, const struct message *message)
{
    const struct excerpt *excerpt =
        ((const struct window_filter *)recorder->settings.filter)->excerpt;

    return is_inside(excerpt, &message->sender, message->logical_send) &&
           is_inside(excerpt, &message->receiver, message->physical_receive) &&
           !excerpt->keeps_only_bursts;
}

static void end_round(struct recorder *recorder)
{
    struct window_filter *filter = (struct window_filter *)recorder->settings.filter;

    for (size_t side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < COUNT_OF(filter->candidates[side]); i++) {
            file_candidate(recorder, &filter->candidates[side][i]);
        }
    }
}

struct record_filter *window_filter_create(const struct excerpt *excerpt)
{
    struct window_filter *filter = allocate(1, sizeof *filter);

    filter->base = (struct record_filter){
        .window = excerpt->window,
        .needs_all = needs_all,
        .take_state = take_state,
        .take_events = take_events,
        .take_span = take_span,
        .keeps_message = keeps_message,
        .end_round = end_round,
    };
    filter->excerpt = excerpt;
    filter->span_ends = VECTOR_OF(uint64_t);
    return &filter->base;
}

void window_filter_destroy(struct record_filter *base)
{
    if (base != NULL) {
        vector_free(&((struct window_filter *)base)->span_ends);
    }
    free(base);
}
