#include "trace/formats/otf2/regions.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"
#include "trace/records/gpu_names.h"
#include "trace/records/gpu_recorder.h"
#include "trace/records/mpi_names.h"

enum label_block {
    BLOCK_NAMES = 1,
    BLOCK_LINES,
    BLOCK_COPIES,
    BLOCK_MPI, /* and one more for each further type of call */
};

enum {
    FIRST_NAME_VALUE = 3 /* as a caller, 1 and 2 would mean that it is unresolved */
};

static void share_blocks(struct labels *labels)
{
    static const struct {
        uint32_t type;
        uint32_t block;
        const char *label;
    } types[] = {
        {EVENT_MPI_POINT_TO_POINT, BLOCK_MPI, "MPI Point-to-point"},
        {EVENT_MPI_COLLECTIVE, BLOCK_MPI + 1, "MPI Collective Comm"},
        {EVENT_MPI_OTHER, BLOCK_MPI + 2, "MPI Other"},
        {EVENT_MPI_ONE_SIDED, BLOCK_MPI + 3, "MPI One-sided"},
        {EVENT_MPI_IO, BLOCK_MPI + 4, "MPI I/O"},
        {EVENT_USER_FUNCTION, BLOCK_NAMES, "User function"},
        {EVENT_OUTLINED, BLOCK_NAMES, "Executed OpenMP parallel function"},
        {EVENT_OUTLINED_LINE, BLOCK_LINES, "Executed OpenMP parallel function line and file"},
        {EVENT_TASK, BLOCK_NAMES, "Executed OpenMP task function"},
        {EVENT_SAMPLE, BLOCK_NAMES, "Sampled function"},
        {EVENT_CALLER, BLOCK_NAMES, "Caller at level 1"},
    };

    for (size_t i = 0; i < COUNT_OF(types); i++) {
        labels_set_type(labels, types[i].type, types[i].label);
        labels_share_values(labels, types[i].type, types[i].block);
    }
    for (uint32_t level = 0; level < CALLER_LEVELS; level++) {
        char *label = format_text("Caller line at level %" PRIu32, level + 1);

        labels_set_type(labels, EVENT_CALLER_LINE + level, label);
        labels_share_values(labels, EVENT_CALLER_LINE + level, BLOCK_LINES);
        free(label);
    }
}

static void share_gpu_blocks(struct labels *labels)
{
    gpu_label_types(labels);
    labels_share_values(labels, EVENT_CUDA_CALL, BLOCK_NAMES);
    labels_share_values(labels, EVENT_KERNEL, BLOCK_NAMES);
    labels_share_values(labels, EVENT_COPY, BLOCK_COPIES);
    labels_set_value(labels, BLOCK_COPIES, COPY_VALUE_TO_DEVICE, "Memcpy HtoD");
    labels_set_value(labels, BLOCK_COPIES, COPY_VALUE_TO_HOST, "Memcpy DtoH");
    labels_set_value(labels, BLOCK_COPIES, COPY_VALUE_UNKNOWN, "Memcpy");
}

/* "LINE (FILE)", as Extrae has it. Without a file, the name must tell the places apart. */
static char *line_label(const struct definitions *definitions,
                        const struct region_definition *region)
{
    const char *path = definitions_string(definitions, region->file);
    const char *slash = strrchr(path, '/');

    if (path[0] == '\0' || region->line == 0) {
        return duplicate_text(definitions_string(definitions, region->name));
    }
    return format_text("%" PRIu32 " (%s)", region->line, slash != NULL ? slash + 1 : path);
}

static uint32_t label_name(const struct definitions *definitions,
                           const struct region_definition *region, struct string_set *names,
                           struct labels *labels)
{
    const char *name = definitions_string(definitions, region->name);
    uint32_t known_count = names->count;
    uint32_t value = FIRST_NAME_VALUE + string_set_intern(names, name, strlen(name));

    if (names->count > known_count) {
        char *line = line_label(definitions, region);

        labels_set_value(labels, BLOCK_NAMES, value, name);
        labels_set_value(labels, BLOCK_LINES, value, line);
        if (strcmp(line, name) != 0) {
            labels_set_location(labels, BLOCK_NAMES, value, line);
        }
        free(line);
    }
    return value;
}

static struct region_meaning as_mpi_call(const char *name, struct string_set *names,
                                         struct labels *labels)
{
    struct named_call call = mpi_call_named(name);
    char *label = call.name != NULL ? format_text("MPI_%s", call.name) : duplicate_text(name);

    if (call.value == 0) {
        call.value = FIRST_FREE_CALL_VALUE + string_set_intern(names, name, strlen(name));
    }
    labels_set_value(labels, BLOCK_MPI + call.type - EVENT_MPI_POINT_TO_POINT, call.value, label);
    free(label);
    return (struct region_meaning){
        .class = REGION_MPI_CALL, .type = call.type, .value = call.value, .state = call.state};
}

/* Within a barrier a thread may run a task, so every construct sets the state anew. */
static struct region_meaning as_openmp(OTF2_RegionRole role)
{
    switch (role) {
    case OTF2_REGION_ROLE_PARALLEL:
        return (struct region_meaning){
            .class = REGION_PARALLEL, .type = EVENT_OUTLINED, .state = STATE_RUNNING};
    case OTF2_REGION_ROLE_TASK:
    case OTF2_REGION_ROLE_TASK_UNTIED:
        return (struct region_meaning){
            .class = REGION_TASK, .type = EVENT_TASK, .state = STATE_RUNNING};
    case OTF2_REGION_ROLE_BARRIER:
    case OTF2_REGION_ROLE_IMPLICIT_BARRIER:
    case OTF2_REGION_ROLE_TASK_WAIT:
        return (struct region_meaning){.state = STATE_SYNCHRONISATION};
    default:
        return (struct region_meaning){.state = STATE_RUNNING};
    }
}

static bool is_gpu_call(const struct region_definition *region)
{
    return region->role != OTF2_REGION_ROLE_ARTIFICIAL &&
           (region->paradigm == OTF2_PARADIGM_CUDA || region->paradigm == OTF2_PARADIGM_HIP ||
            region->paradigm == OTF2_PARADIGM_OPENACC || region->paradigm == OTF2_PARADIGM_OPENCL);
}

/* Score-P can fill a stream's idle time with an artificial region. */
static enum stream_region on_stream(const struct region_definition *region, const char *name)
{
    if (region->role == OTF2_REGION_ROLE_ARTIFICIAL) {
        return STREAM_IDLE;
    }
    if (region->role == OTF2_REGION_ROLE_DATA_TRANSFER) {
        return STREAM_COPY;
    }
    return kernel_communicates(name) ? STREAM_COMMUNICATION : STREAM_KERNEL;
}

static struct region_meaning as_any_other(const struct region_definition *region, const char *name)
{
    static const char *const waits[] = {"pthread_join", "pthread_cond_wait",
                                        "pthread_cond_timedwait", "pthread_barrier_wait", NULL};
    bool is_users = region->paradigm == OTF2_PARADIGM_COMPILER ||
                    region->paradigm == OTF2_PARADIGM_USER ||
                    region->paradigm == OTF2_PARADIGM_SAMPLING;

    if (region->paradigm == OTF2_PARADIGM_OPENMP) {
        return as_openmp(region->role);
    }
    if (is_gpu_call(region)) {
        return (struct region_meaning){
            .class = REGION_GPU_CALL, .type = EVENT_CUDA_CALL, .state = SAME_STATE};
    }
    if (text_is_one_of(name, waits)) {
        return (struct region_meaning){.state = STATE_SYNCHRONISATION};
    }
    if (is_users && region->role != OTF2_REGION_ROLE_ARTIFICIAL &&
        !text_starts_with(name, EZTRACE_REGION)) {
        return (struct region_meaning){
            .class = REGION_FUNCTION, .type = EVENT_USER_FUNCTION, .state = SAME_STATE};
    }
    return (struct region_meaning){.state = SAME_STATE};
}

struct map regions_interpret(const struct definitions *definitions, bool has_streams,
                             struct labels *labels)
{
    const struct region_definition *regions = definitions->regions.entries.items;
    struct map meanings = MAP_OF(struct region_meaning, uint32_t);
    struct string_set names = {0};
    struct string_set mpi_names = {0};
    bool uses_gpus = has_streams;

    share_blocks(labels);
    for (size_t i = 0; i < definitions->regions.entries.count; i++) {
        const char *name = definitions_string(definitions, regions[i].name);
        struct region_meaning *meaning = map_enter(&meanings, &regions[i].id, NULL);

        /* EZTrace gives its MPI calls the user's paradigm, and Score-P has regions of MPI's
         * paradigm that are no calls.
         */
        if (is_mpi_name(name) && (regions[i].paradigm == OTF2_PARADIGM_MPI ||
                                  regions[i].paradigm == OTF2_PARADIGM_USER)) {
            *meaning = as_mpi_call(name, &mpi_names, labels);
        } else {
            *meaning = as_any_other(&regions[i], name);
            meaning->value = label_name(definitions, &regions[i], &names, labels);
        }
        meaning->id = regions[i].id;
        meaning->on_stream = on_stream(&regions[i], name);
        uses_gpus |=
            meaning->class == REGION_GPU_CALL && regions[i].role == OTF2_REGION_ROLE_WRAPPER;
    }
    if (uses_gpus) {
        share_gpu_blocks(labels);
    }
    string_set_free(&names);
    string_set_free(&mpi_names);
    return meanings;
}
