#include "trace/records/gpu_recorder.h"

void gpu_label_types(struct labels *labels)
{
    labels_set_type(labels, EVENT_CUDA_CALL, "GPU library call");
    labels_set_type(labels, EVENT_KERNEL, "GPU kernel execution");
    labels_set_type(labels, EVENT_COPY, "GPU memory transfer");
    gpu_label_states(labels);
}

void gpu_label_states(struct labels *labels)
{
    labels_set_state(labels, STATE_COPY, "Memory transfer");
    labels_set_state(labels, STATE_LAUNCH, "Configuring accelerator");
}

static void add_span(struct recorder *recorder, const struct location *location,
                     struct interval span, uint32_t type, uint64_t value, uint64_t bytes)
{
    const uint64_t pairs[] = {
        type, value, EVENT_GPU_LENGTH, span.end - span.start, EVENT_COPY_BYTES, bytes,
    };
    const uint64_t without_length[] = {type, value, EVENT_COPY_BYTES, bytes};
    size_t unused = bytes == 0 ? 2 : 0;

    if (recorder->settings.filter != NULL) {
        recorder->settings.filter->take_span(recorder, location, span.start, span.end,
                                             without_length,
                                             without_length + COUNT_OF(without_length) - unused);
    } else {
        recorder_add_events(recorder, location, span.start, pairs,
                            pairs + COUNT_OF(pairs) - unused);
    }
    recorder->lanes.latest_time = larger(recorder->lanes.latest_time, span.end);
}

void recorder_add_kernel(struct recorder *recorder, const struct location *stream,
                         struct interval span, uint64_t value, bool communicates)
{
    uint32_t state = communicates ? STATE_COPY : STATE_RUNNING;

    add_span(recorder, stream, span, EVENT_KERNEL, value, 0);
    recorder_add_state(recorder, stream, (struct state){span.start, span.end, state});
}

void recorder_add_copy(struct recorder *recorder, const struct location *stream,
                       struct interval span, uint64_t value, uint64_t bytes)
{
    add_span(recorder, stream, span, EVENT_COPY, value, bytes);
    recorder_add_state(recorder, stream, (struct state){span.start, span.end, STATE_COPY});
}

void recorder_add_gpu_call(struct recorder *recorder, const struct location *thread,
                           struct interval span, uint64_t value)
{
    add_span(recorder, thread, span, EVENT_CUDA_CALL, value, 0);
}

void recorder_add_stream_arrow(struct recorder *recorder, const struct message *arrow)
{
    const struct location *sender = &arrow->sender;
    bool leaves = header_is_stream(recorder->settings.header, sender->rank, sender->thread);

    recorder_add_link(recorder, arrow);
    if (arrow->size > 0) {
        *(struct event *)recorder_extend(recorder, leaves ? sender : &arrow->receiver,
                                         LANE_EVENTS) =
            leaves ? (struct event){arrow->logical_send, arrow->size, KIND_ARROW_OUT}
                   : (struct event){arrow->physical_receive, arrow->size, KIND_ARROW_IN};
    }
}
