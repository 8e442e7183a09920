#include "trace/records/meanings.h"

#include <fnmatch.h>

#include "base/text.h"
#include "trace/records/gpu_events.h"

enum {
    FARTHEST_MOVE = 10, /* of a type, from its newest number */
    STACK_LEVELS = 99,
    JAVA_TYPE_COUNT = 4,
    GPU_TYPE_COUNT = 32, /* of one runtime */
    HIP_OFFSET = EVENT_HIP_CALL - EVENT_CUDA_CALL,
};

/* The labels are matched whole, since those of their neighbours begin alike. */
static const struct {
    enum event_kind kind;
    const char *label;
} renumbered[] = {
    {KIND_MPI_TIME, "Elapsed time in MPI"},
    {KIND_NEW_OUTLINED, "OpenMP Outlined function"},
    {KIND_NEW_OUTLINED_LINE, "OpenMP Outlined function at line/file"},
    {KIND_NEW_TASK, "OpenMP executed task"},
};

/* Every release of Extrae numbers these anew, and nsys2prv otherwise again. The first pattern that
 * a label matches decides.
 */
static const struct {
    enum event_kind cuda;
    enum event_kind hip;
    const char *patterns[3];
} gpu_types[] = {
    {KIND_CUDA_CALL, KIND_HIP_CALL, {"* library call", "* call"}},
    {KIND_CUDA_KERNEL, KIND_HIP_KERNEL, {"* kernel execution", "CUDA kernel", "HIP kernel"}},
    {KIND_CUDA_COPY, KIND_HIP_COPY, {"* memory transfer", "* memcpy kernel"}},
    {KIND_CUDA_BYTES, KIND_HIP_BYTES, {"*memcpy*size*", "*transfer*size*", "*memory size*"}},
};

static uint32_t find_gpu_type(const struct labels *labels, uint32_t first, const char *pattern)
{
    for (uint32_t type = first; pattern != NULL && type < first + GPU_TYPE_COUNT; type++) {
        if (fnmatch(pattern, labels_type(labels, type), FNM_CASEFOLD) == 0) {
            return type;
        }
    }
    return 0;
}

/* With no such label, the newest number holds unless it has another label. */
static void follow_gpu_labels(const struct labels *labels, uint32_t first, size_t row,
                              uint32_t *type)
{
    for (size_t i = 0; i < COUNT_OF(gpu_types[row].patterns); i++) {
        uint32_t found = find_gpu_type(labels, first, gpu_types[row].patterns[i]);
        if (found != 0) {
            *type = found;
            return;
        }
    }
    if (fnmatch("*[!0-9]*", labels_type(labels, *type), 0) == 0) {
        *type = 0;
    }
}

/* The type near `newest` that has this label, or else `newest`. */
static uint32_t find_type(const struct labels *labels, uint32_t newest, const char *label)
{
    for (uint32_t type = newest - FARTHEST_MOVE; type <= newest + FARTHEST_MOVE; type++) {
        if (strcmp(labels_type(labels, type), label) == 0) {
            return type;
        }
    }
    return newest;
}

struct meanings meanings_resolve(void)
{
    return (struct meanings){
        .types =
            {
                [KIND_MPI_POINT_TO_POINT] = EVENT_MPI_POINT_TO_POINT,
                [KIND_MPI_COLLECTIVE] = EVENT_MPI_COLLECTIVE,
                [KIND_MPI_OTHER] = EVENT_MPI_OTHER,
                [KIND_MPI_ONE_SIDED] = EVENT_MPI_ONE_SIDED,
                [KIND_MPI_IO] = EVENT_MPI_IO,
                [KIND_MPI_SENT_SIZE] = EVENT_MPI_SENT_SIZE,
                [KIND_MPI_RECEIVED_SIZE] = EVENT_MPI_RECEIVED_SIZE,
                [KIND_MPI_ROOT] = EVENT_MPI_ROOT,
                [KIND_MPI_COMMUNICATOR] = EVENT_MPI_COMMUNICATOR,
                [KIND_CALLER] = EVENT_CALLER,
                [KIND_CALLER_LINE] = EVENT_CALLER_LINE,
                [KIND_MPI_TIME] = EVENT_MPI_TIME,
                [KIND_USER_FUNCTION] = EVENT_USER_FUNCTION,
                [KIND_TASK] = EVENT_TASK,
                [KIND_NEW_TASK] = EVENT_NEW_TASK,
                [KIND_PARALLEL] = EVENT_PARALLEL,
                [KIND_NEW_PARALLEL] = EVENT_NEW_PARALLEL,
                [KIND_OUTLINED] = EVENT_OUTLINED,
                [KIND_NEW_OUTLINED] = EVENT_NEW_OUTLINED,
                [KIND_OUTLINED_LINE] = EVENT_OUTLINED_LINE,
                [KIND_NEW_OUTLINED_LINE] = EVENT_NEW_OUTLINED_LINE,
                [KIND_CUDA_CALL] = EVENT_CUDA_CALL,
                [KIND_HIP_CALL] = EVENT_HIP_CALL,
                [KIND_OPENACC] = EVENT_OPENACC,
                [KIND_OPENACC_DATA] = EVENT_OPENACC_DATA,
                [KIND_OPENACC_LAUNCH] = EVENT_OPENACC_LAUNCH,
                [KIND_CUDA_KERNEL] = EVENT_KERNEL,
                [KIND_HIP_KERNEL] = EVENT_KERNEL + HIP_OFFSET,
                [KIND_CUDA_COPY] = EVENT_COPY,
                [KIND_HIP_COPY] = EVENT_COPY + HIP_OFFSET,
                [KIND_CUDA_BYTES] = EVENT_COPY_BYTES,
                [KIND_HIP_BYTES] = EVENT_COPY_BYTES + HIP_OFFSET,
                [KIND_GPU_LENGTH] = EVENT_GPU_LENGTH,
                [KIND_TRACING] = EVENT_TRACING,
                [KIND_TRACING_MODE] = EVENT_TRACING_MODE,
                [KIND_COUNTER_SET] = EVENT_COUNTER_SET,
            },
        .instructions = EVENT_INSTRUCTIONS,
        .cycles = EVENT_CYCLES,
    };
}

void meanings_follow_labels(struct meanings *meanings, const struct labels *labels)
{
    for (size_t i = 0; i < COUNT_OF(renumbered); i++) {
        uint32_t *type = &meanings->types[renumbered[i].kind];
        *type = find_type(labels, *type, renumbered[i].label);
    }
    for (size_t i = 0; i < COUNT_OF(gpu_types); i++) {
        follow_gpu_labels(labels, EVENT_CUDA_CALL, i, &meanings->types[gpu_types[i].cuda]);
        follow_gpu_labels(labels, EVENT_HIP_CALL, i, &meanings->types[gpu_types[i].hip]);
    }
    meanings->types[KIND_COMMUNICATION_KERNEL] =
        find_gpu_type(labels, EVENT_CUDA_CALL, "NCCL kernel");
    for (uint32_t type = EVENT_JAVA; type < EVENT_JAVA + JAVA_TYPE_COUNT; type++) {
        meanings->has_java |= text_starts_with(labels_type(labels, type), "Java ");
    }
}

/* PAPI presets and old native counters; native; uncore, whose first numbers are memory use
 * instead; and PMAPI. A million above each lie running totals, which must never be summed.
 */
static bool is_counter(uint32_t type)
{
    return (type >= 42000000 && type < 43000000) || (type >= 44000000 && type < 45000000) ||
           (type >= 46000100 && type < 47000000) || (type >= 48000000 && type < 48010000);
}

enum event_kind meanings_kind(const struct meanings *meanings, uint32_t type)
{
    for (enum event_kind kind = 0; type != 0 && kind < TYPED_KIND_COUNT; kind++) {
        if (meanings->types[kind] == type) {
            return kind;
        }
    }
    if (meanings->has_java && type >= EVENT_JAVA && type < EVENT_JAVA + JAVA_TYPE_COUNT) {
        return KIND_NONE;
    }
    return is_counter(type) ? KIND_COUNTER : KIND_NONE;
}

bool type_is_outer_caller(uint32_t type)
{
    return type > EVENT_CALLER_LINE && type <= EVENT_LAST_CALLER_LINE;
}

bool type_is_stack_level(uint32_t type)
{
    static const uint32_t first_levels[] = {EVENT_SAMPLE + 1, EVENT_SAMPLE + STACK_LEVELS + 2,
                                            EVENT_CALLER, EVENT_CALLER_LINE};

    for (size_t i = 0; i < COUNT_OF(first_levels); i++) {
        if (type >= first_levels[i] && type < first_levels[i] + STACK_LEVELS) {
            return true;
        }
    }
    return false;
}
