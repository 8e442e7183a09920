#include "trace/analyses/gpu_kinds.h"

#include "base/units.h"

const char *event_key_label(const struct trace *trace, struct event_key key)
{
    return labels_value(&trace->labels, trace->meanings.types[key.kind], key.value);
}

bool kernel_key_communicates(const struct trace *trace, struct event_key kernel)
{
    return kernel.kind == KIND_COMMUNICATION_KERNEL ||
           kernel_communicates(event_key_label(trace, kernel));
}

struct gpu_label_cache gpu_label_cache_make(const struct trace *trace)
{
    return (struct gpu_label_cache){trace, MAP_OF(struct gpu_meaning, struct event_key)};
}

void gpu_label_cache_free(struct gpu_label_cache *label_cache)
{
    map_free(&label_cache->entries);
}

/* Extrae's numbers, for a trace that has lost its labels. */
static enum gpu_call_role role_of_number(uint64_t value)
{
    static const enum gpu_call_role roles[] = {
        GPU_CALL_OTHER,       GPU_CALL_LAUNCH,      GPU_CALL_LAUNCH, GPU_CALL_COPY,
        GPU_CALL_SYNCHRONISE, GPU_CALL_SYNCHRONISE, GPU_CALL_OTHER,  GPU_CALL_COPY,
    };

    return value < COUNT_OF(roles) ? roles[value] : GPU_CALL_OTHER;
}

static enum gpu_call_role role_of(struct event_key call, const char *label)
{
    uint64_t number = 0;

    if (call.kind == KIND_OPENACC_LAUNCH) {
        return GPU_CALL_LAUNCH;
    }
    if ((call.kind == KIND_CUDA_CALL || call.kind == KIND_HIP_CALL) &&
        parse_unsigned(label, &number)) {
        return role_of_number(call.value);
    }
    return gpu_call_role_of(label);
}

struct gpu_meaning gpu_label_cache_find(struct gpu_label_cache *label_cache, struct event_key key)
{
    struct gpu_meaning *meaning = MAP_FIND(&label_cache->entries, &key);

    if (meaning == NULL) {
        const char *label = event_key_label(label_cache->trace, key);

        meaning = map_enter(&label_cache->entries, &key, NULL);
        meaning->role = role_of(key, label);
        meaning->direction = copy_direction_of(label);
    }
    return *meaning;
}

bool gpu_label_cache_opens_copy(struct gpu_label_cache *label_cache, const struct event *event)
{
    return event->value != 0 &&
           (kind_is_copy(event->kind) ||
            (kind_is_runtime_call(event->kind) &&
             gpu_label_cache_find(label_cache, event_key_of(event)).role == GPU_CALL_COPY));
}
