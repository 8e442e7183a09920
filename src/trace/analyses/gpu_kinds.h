/* What an event of a GPU stands for, whichever runtime it is from. */
#ifndef SHARDPROF_TRACE_ANALYSES_GPU_KINDS_H
#define SHARDPROF_TRACE_ANALYSES_GPU_KINDS_H

#include "trace/records/gpu_names.h"
#include "trace/records/records.h"
#include "trace/records/trace.h"

static inline bool kind_is_runtime_call(uint32_t kind)
{
    return kind >= KIND_CUDA_CALL && kind <= KIND_OPENACC_LAUNCH;
}

static inline bool kind_is_kernel(uint32_t kind)
{
    return kind >= KIND_CUDA_KERNEL && kind <= KIND_COMMUNICATION_KERNEL;
}

static inline bool kind_is_copy(uint32_t kind)
{
    return kind == KIND_CUDA_COPY || kind == KIND_HIP_COPY;
}

/* A kernel, a copy or a call, as the key of a map. */
struct event_key {
    uint64_t kind;
    uint64_t value;
};

static inline struct event_key event_key_of(const struct event *event)
{
    return (struct event_key){event->kind, event->value};
}

const char *event_key_label(const struct trace *trace, struct event_key key) NEVER_NULL;

bool kernel_key_communicates(const struct trace *trace, struct event_key kernel);

/* What the labels of calls and copies say, each worked out once. */
struct gpu_label_cache {
    const struct trace *trace; /* borrowed */
    struct map entries;
};

struct gpu_meaning {
    struct event_key key;
    enum gpu_call_role role;
    enum copy_direction direction;
};

struct gpu_label_cache gpu_label_cache_make(const struct trace *trace);
void gpu_label_cache_free(struct gpu_label_cache *label_cache);
struct gpu_meaning gpu_label_cache_find(struct gpu_label_cache *label_cache, struct event_key key);

/* For an event of a stream, on which Extrae before 4.3.2 writes a copy as the call that made it. */
bool gpu_label_cache_opens_copy(struct gpu_label_cache *label_cache, const struct event *event);

#endif
