/* The calls, regions and settings that are open on one thread, and what the edges make of them. */
#ifndef SHARDPROF_CUT_OPEN_EVENTS_H
#define SHARDPROF_CUT_OPEN_EVENTS_H

#include "base/map.h"
#include "cut/event_roles.h"
#include "trace/records/records.h"

enum {
    RECENT_TYPE_BITS = 8
};

struct opening {
    struct whole_record event;
    uint64_t order; /* among the thread's nested events; UINT64_MAX for any other */
};

/* What is known of one type on the thread. */
struct type_history {
    uint32_t type;
    enum event_role role;

    /* Of a counter or a statistic: the latest moment that has it, and the one before. */
    bool has_events;
    uint64_t since;
    uint64_t latest_time;

    struct vector open;    /* of struct opening, the innermost last; only nested types have two */
    size_t depth_at_start; /* how many of these opened before the window */
    bool is_past_end;      /* an event at or after the window's end has been seen */
    bool ends_later;       /* and the first of them is 0 */
};

struct open_events {
    const struct meanings *meanings;
    struct map types;
    struct type_history *recent[1 << RECENT_TYPE_BITS]; /* entries of `types`, or NULL */
    uint64_t nested_count;

    /* The function and line that first came in the latest outermost region. */
    struct opening region_names[2];
};

struct open_events open_events_make(const struct meanings *meanings);
void open_events_free(struct open_events *events);

/* The slow path of open_events_history(). */
struct type_history *open_events_look_up(struct open_events *events, uint32_t type) NEVER_NULL;

/* Valid until the next call. */
static inline struct type_history *open_events_history(struct open_events *events, uint32_t type)
{
    struct type_history *history = events->recent[hash_to_bits(type, RECENT_TYPE_BITS)];

    return UNLIKELY(history == NULL || history->type != type) ? open_events_look_up(events, type)
                                                              : history;
}

/* Takes the thread's next event, which is neither a counter nor a statistic. */
void open_events_take(struct open_events *events, struct type_history *history,
                      const struct whole_record *event);

/* Turns a VECTOR_OF(struct whole_record), the events at the window's very start, into those that
 * the cut starts with: first whatever is reopened, and then these, without the ends of what came
 * before. Afterwards nothing is open, until the caller takes them.
 */
void open_events_reopen(struct open_events *events, uint64_t start, struct vector *moment);

/* Appends the events that end what is open to such a vector, the innermost first. */
void open_events_close(const struct open_events *events, uint64_t end, struct vector *moment);

#endif
