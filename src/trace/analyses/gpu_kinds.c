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

struct gpu_glossary gpu_glossary_make(const struct trace *trace)
{
    return (struct gpu_glossary){trace, MAP_OF(struct gpu_meaning, struct event_key)};
}

void gpu_glossary_free(struct gpu_glossary *glossary)
{
    map_free(&glossary->entries);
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

struct gpu_meaning gpu_glossary_find(struct gpu_glossary *glossary, struct event_key key)
{
    struct gpu_meaning *meaning = MAP_FIND(&glossary->entries, &key);

    if (meaning == NULL) {
        const char *label = event_key_label(glossary->trace, key);

        meaning = map_enter(&glossary->entries, &key, NULL);
        meaning->role = role_of(key, label);
        meaning->direction = copy_direction_of(label);
    }
    return *meaning;
}

bool gpu_glossary_opens_copy(struct gpu_glossary *glossary, const struct event *event)
{
    return event->value != 0 &&
           (kind_is_copy(event->kind) ||
            (kind_is_runtime_call(event->kind) &&
             gpu_glossary_find(glossary, event_key_of(event)).role == GPU_CALL_COPY));
}
