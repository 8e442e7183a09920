#include "trace/records/streams.h"

#include <fnmatch.h>

#include "base/integers.h"
#include "base/text.h"
#include "trace/records/events.h"

bool name_is_of_stream(const char *name)
{
    static const char *const patterns[] = {
        "CUDA-D[0-9]*.S[0-9]*", /* Extrae up to 5.0.4, and nsys2prv */
        "HIP-D[0-9]*.S[0-9]*",  /* Extrae 5.0 */
        "GPU[ _]*.[0-9]*",      /* Extrae 5.0.5 and 5.0.6, with the device's UUID */
        "GPU-D[0-9]*.S[0-9]*",  /* Extrae from 5.1 */
        "OpenCL-*-CQ[0-9]*",
    };

    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (fnmatch(patterns[i], name, 0) == 0) {
            return true;
        }
    }
    return false;
}

void streams_mark(struct trace_header *header, const struct names *names)
{
    for (size_t thread = 0; thread < smaller(header->thread_count, names->threads.count);
         thread++) {
        const char *name = names_at(&names->threads, thread);

        if (name != NULL && name_is_of_stream(name)) {
            vector_resize(&header->streams, header->thread_count);
            *(bool *)vector_at(&header->streams, thread) = true;
        }
    }
}

bool streams_are_expected(const struct labels *labels)
{
    return text_starts_with(labels_type(labels, EVENT_CUDA_CALL), "CUDA") ||
           text_starts_with(labels_type(labels, EVENT_CUDA_CALL + 1), "CUDA") || /* Extrae 3 */
           text_starts_with(labels_type(labels, EVENT_HIP_CALL), "HIP");
}
