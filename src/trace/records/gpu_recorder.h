/* How a format records the work of GPUs, if it knows when each piece begins and ends.
 *
 * In `describe`, it marks the streams with header_set_role(), calls gpu_label_types(), and labels
 * the values of these types. The labels decide what a value is: trace/records/gpu_names.h.
 *
 *     EVENT_KERNEL      kernels, those that communicate too
 *     EVENT_COPY        copies and memsets
 *     EVENT_CUDA_CALL   the host's calls of any GPU's runtime
 */
#ifndef SHARDPROF_TRACE_RECORDS_GPU_RECORDER_H
#define SHARDPROF_TRACE_RECORDS_GPU_RECORDER_H

#include "trace/records/gpu_events.h"
#include "trace/records/recorder.h"
#include "trace/records/windows.h"

/* The first names the three types, and calls the second. */
void gpu_label_types(struct labels *labels);
void gpu_label_states(struct labels *labels);

/* On a stream, with its state. Values are not 0, and spans may overlap. `communicates` is what
 * kernel_communicates() says of the label, and `bytes` is 0 if unknown.
 */
void recorder_add_kernel(struct recorder *recorder, const struct location *stream,
                         struct interval span, uint64_t value, bool communicates);
void recorder_add_copy(struct recorder *recorder, const struct location *stream,
                       struct interval span, uint64_t value, uint64_t bytes);

/* On a CPU thread. Of calls that nest, the outermost counts. This records no state: a format gives
 * the host's states itself, or else none at all (trace/analyses/derived_states.h).
 */
void recorder_add_gpu_call(struct recorder *recorder, const struct location *thread,
                           struct interval span, uint64_t value);

/* An arrow between a stream and a thread of its rank. One that has a size belongs to a copy. */
void recorder_add_stream_arrow(struct recorder *recorder, const struct message *arrow);

#endif
