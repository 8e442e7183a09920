#include "trace/formats/pytorch/playback.h"

#include "trace/formats/pytorch/host_thread.h"
#include "trace/records/gpu_names.h"

struct playback playback_make(struct spool *spool, const struct rank_file *file,
                              const struct placed_file *placed, struct name_meanings *names,
                              struct vector *steps)
{
    struct playback playback = {
        .file = placed,
        .names = names,
        .steps = steps,
        .spans = span_reader_make(spool, file->spool_begin, file->spool_end),
        .threads = VECTOR_OF(struct host_thread),
    };

    while (playback.threads.count < file->row_count) {
        *(struct host_thread *)vector_push(&playback.threads) = host_thread_make();
    }
    return playback;
}

void playback_free(struct playback *playback)
{
    for (size_t row = 0; row < playback->threads.count; row++) {
        host_thread_free(vector_at(&playback->threads, row));
    }
    vector_free(&playback->threads);
    span_reader_free(&playback->spans);
    *playback = (struct playback){0};
}

static struct host_output output_of(const struct playback *playback, struct recorder *recorder,
                                    size_t row)
{
    const struct placed_file *file = playback->file;

    return (struct host_output){recorder,
                                recorder_locate(recorder, file->rank, file->rows[row].thread, 0)};
}

static uint32_t state_in_call(struct name_meanings *names, uint32_t name)
{
    if (names->runtime_states[name] == 0) {
        names->runtime_states[name] = runtime_state_of(string_set_text(names->texts, name));
    }
    return names->runtime_states[name];
}

static void record_span(struct playback *playback, struct recorder *recorder,
                        const struct timed_span *span)
{
    struct name_meanings *names = playback->names;
    struct host_thread *thread = vector_at(&playback->threads, span->row);
    struct host_output output = output_of(playback, recorder, span->row);
    struct interval time = {span->start + playback->file->shift, span->end + playback->file->shift};
    uint64_t value = names->values[span->name];

    if (span->kind == SPAN_KERNEL) {
        recorder_add_kernel(recorder, &output.location, time, value,
                            kernel_communicates(string_set_text(names->texts, span->name)));
    } else if (span->kind == SPAN_COPY) {
        recorder_add_copy(recorder, &output.location, time, value, span->bytes);
    } else if (span->kind == SPAN_RUNTIME_CALL) {
        host_thread_add_runtime_call(thread, &output, time, value,
                                     state_in_call(names, span->name));
    } else {
        host_thread_add_call(thread, &output, time, value, span->kind == SPAN_OPERATOR);
    }
    if (span->kind == SPAN_STEP && playback->steps != NULL) {
        vector_append(playback->steps, &time, 1);
    }
}

static void end_threads(struct playback *playback, struct recorder *recorder)
{
    for (size_t row = 0; row < playback->threads.count; row++) {
        struct host_thread *thread = vector_at(&playback->threads, row);
        struct host_output output = output_of(playback, recorder, row);

        host_thread_end(thread, &output);
        playback->shortened_calls += thread->shortened_calls;
    }
}

size_t playback_record(struct playback *playback, struct recorder *recorder, size_t most)
{
    for (size_t count = 0; count < most; count++) {
        struct timed_span span;

        if (!span_reader_next(&playback->spans, &span)) {
            end_threads(playback, recorder);
            return count;
        }
        record_span(playback, recorder, &span);
    }
    return most;
}
