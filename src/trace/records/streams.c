#include "trace/records/streams.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "base/integers.h"
#include "base/string_set.h"
#include "base/text.h"
#include "trace/records/gpu_events.h"

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, 0) == 0;
}

static struct thread_role role_of(const char *name, struct string_set *uuids)
{
    /* Extrae up to 5.0.4 and nsys2prv; Extrae 5.0 with HIP; Extrae from 5.1. */
    if (matches("CUDA-D[0-9]*.S[0-9]*", name) || matches("HIP-D[0-9]*.S[0-9]*", name) ||
        matches("GPU-D[0-9]*.S[0-9]*", name)) {
        uint64_t device = strtoull(strstr(name, "-D") + strlen("-D"), NULL, 10);
        return (struct thread_role){THREAD_STREAM, (int32_t)smaller(device, INT32_MAX)};
    }

    /* Extrae 5.0.5 and 5.0.6. */
    if (matches("GPU[ _]*.[0-9]*", name)) {
        const char *uuid = name + strlen("GPU ");
        size_t length = (size_t)(strrchr(name, '.') - uuid);
        return (struct thread_role){THREAD_STREAM, (int32_t)string_set_intern(uuids, uuid, length)};
    }

    /* A queue's name does not tell one device from another. */
    if (matches("OpenCL-*-CQ[0-9]*", name)) {
        return (struct thread_role){THREAD_STREAM, 0};
    }
    return (struct thread_role){matches("Metrics GPU[0-9]*", name) ? THREAD_OTHER : THREAD_CPU,
                                NO_DEVICE};
}

void streams_mark(struct trace_header *header, const struct names *names)
{
    struct string_set uuids = {0};

    for (uint32_t thread = 0; thread < smaller(header->thread_count, names->threads.count);
         thread++) {
        const char *name = names_at(&names->threads, thread);

        if (name != NULL) {
            header_set_role(header, thread, role_of(name, &uuids));
        }
    }
    string_set_free(&uuids);
}

bool streams_are_expected(const struct labels *labels)
{
    return text_starts_with(labels_type(labels, EVENT_CUDA_CALL), "CUDA") ||
           text_starts_with(labels_type(labels, EVENT_CUDA_CALL + 1), "CUDA") || /* Extrae 3 */
           text_starts_with(labels_type(labels, EVENT_HIP_CALL), "HIP");
}

bool runtime_is_labelled(const struct labels *labels)
{
    bool has_openacc = false;

    for (uint32_t type = EVENT_OPENACC; type <= EVENT_OPENACC_LAUNCH; type++) {
        has_openacc |= strcasestr(labels_type(labels, type), "OpenACC") != NULL;
    }
    return has_openacc || streams_are_expected(labels) ||
           text_starts_with(labels_type(labels, EVENT_CUDA_CALL), "GPU");
}
