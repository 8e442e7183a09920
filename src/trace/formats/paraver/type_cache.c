#include "trace/formats/paraver/type_cache.h"

static struct cached_type on_all_threads(uint64_t type, enum action action, enum event_kind kind)
{
    return (struct cached_type){type, {(uint8_t)action, (uint8_t)action}, kind};
}

static struct cached_type on_first_threads(uint64_t type, enum action action, enum event_kind kind)
{
    return (struct cached_type){type, {ACTION_IGNORE, (uint8_t)action}, kind};
}

static struct cached_type for_kind(uint64_t type, enum event_kind kind)
{
    switch (kind) {
    case KIND_MPI_ROOT:
    case KIND_MPI_COMMUNICATOR:
    case KIND_CALLER:
    case KIND_CALLER_LINE:
        return on_first_threads(type, ACTION_KEEP, kind);
    case KIND_PARALLEL:
    case KIND_NEW_PARALLEL:
        return on_first_threads(type, ACTION_REGION, kind);
    case KIND_OUTLINED:
    case KIND_NEW_OUTLINED:
    case KIND_OUTLINED_LINE:
    case KIND_NEW_OUTLINED_LINE:
        return on_first_threads(type, ACTION_REGION_NAME, kind);
    default:
        return on_all_threads(type, ACTION_KEEP, kind);
    }
}

struct cached_type type_look_up(uint64_t type)
{
    enum action action = ACTION_IGNORE;

    if (type > UINT32_MAX) {
        action = ACTION_REFUSE;
    } else if (event_is_counter((uint32_t)type)) {
        action = ACTION_COUNTER;
    } else if (type == EVENT_TRACING_MODE) {
        action = ACTION_MODE;
    }
    for (enum event_kind kind = 0; kind < KIND_LATEST; kind++) {
        if (event_type_of(kind) == type) {
            return for_kind(type, kind);
        }
    }
    return on_all_threads(type, action, KIND_LATEST);
}
