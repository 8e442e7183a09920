#include "views/trace/gpu_notes.h"

#include "views/trace/findings.h"
#include "views/trace/gpu_findings.h"
#include "views/writers/numbers.h"

void trace_gpu_notes(const struct trace_summary *traces, size_t count, struct vector *sentences,
                     struct arena *texts)
{
    for (const struct trace_summary *trace = traces; trace < traces + count; trace++) {
        const struct device_row *device = trace_awaited_device(trace);
        const struct kernel_row *kernel = trace->gpus.kernels.rows.items;

        if (trace->gpus.shared_count > 0) {
            *(const char **)vector_push(sentences) =
                arena_format(texts, "%s: %s", trace->path, describe_shared_devices(trace, texts));
        }
        if (device != NULL) {
            *(const char **)vector_push(sentences) =
                arena_format(texts, "%s: the others wait for %s.", trace->path,
                             describe_device(texts, device->rank, device->device));
        }
        if (trace->gpus.kernels.rows.count > 0) {
            *(const char **)vector_push(sentences) = arena_format(
                texts, "%s: the costliest kernel takes %s of the devices' time: %s", trace->path,
                human_percent(trace_device_share(trace, (double)kernel->total_ns)).text,
                describe_code(texts, kernel->name, ""));
        }
    }
}
