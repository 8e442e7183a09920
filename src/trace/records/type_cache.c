#include "trace/records/type_cache.h"

#include "trace/records/events.h"
#include "trace/records/omissions.h"

static struct cached_type on_all_threads(uint64_t type, enum action action, enum event_kind kind)
{
    return (struct cached_type){type, {(uint8_t)action, (uint8_t)action}, false, kind};
}

static struct cached_type on_first_threads(uint64_t type, enum action action, enum event_kind kind)
{
    return (struct cached_type){type, {ACTION_IGNORE, (uint8_t)action}, false, kind};
}

static struct cached_type find_action(const struct type_cache *cache, uint64_t type)
{
    if (type > UINT32_MAX) {
        return on_all_threads(type, ACTION_REFUSE, KIND_NONE);
    }

    if (type_is_outer_caller((uint32_t)type)) {
        return on_first_threads(type, ACTION_OUTER_CALLER, KIND_CALLER_LINE);
    }

    enum event_kind kind = meanings_kind(cache->meanings, (uint32_t)type);
    switch (kind) {
    case KIND_NONE:
    case KIND_TRACING:
        return on_all_threads(type, ACTION_IGNORE, kind);
    case KIND_COUNTER:
        return on_all_threads(type, ACTION_COUNTER, kind);
    case KIND_COUNTER_SET:
        return on_all_threads(type, ACTION_COUNTER_SET, kind);
    case KIND_TRACING_MODE:
        return on_all_threads(type, ACTION_MODE, kind);
    case KIND_MPI_ROOT:
    case KIND_MPI_COMMUNICATOR:
    case KIND_CALLER:
    case KIND_CALLER_LINE:
        return on_first_threads(type, ACTION_KEEP, kind);
    case KIND_MPI_SENT_SIZE:
    case KIND_MPI_RECEIVED_SIZE:
        return on_first_threads(type, ACTION_SIZE, kind);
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

/* These have tables of their own. */
static bool kind_is_of_gpu(enum event_kind kind)
{
    return kind >= KIND_CUDA_CALL && kind <= KIND_ARROW_OUT;
}

struct cached_type type_look_up(struct type_cache *cache, uint64_t type)
{
    struct cached_type found = find_action(cache, type);

    if (type > UINT32_MAX || found.kind == KIND_COUNTER || kind_is_call(found.kind) ||
        kind_is_of_gpu(found.kind)) {
        return found;
    }
    found.is_labelled =
        type == EVENT_SAMPLE || (cache->labels != NULL && !type_is_stack_level((uint32_t)type) &&
                                 labels_has_values(cache->labels, (uint32_t)type));
    if (found.kind == KIND_NONE && !found.is_labelled) {
        cache->omissions |= omission_of((uint32_t)type);
    }
    return found;
}
