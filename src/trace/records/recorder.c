#include "trace/records/recorder.h"

#include "base/memory.h"

struct recorder *recorder_create(const struct recorder_settings *settings)
{
    struct recorder *recorder = allocate(1, sizeof *recorder);

    recorder->settings = *settings;
    recorder->lanes = lanes_make(settings->header->thread_count, settings->group_starts);
    recorder->ranks = header_rank(settings->header, 0);
    recorder->keeps_whole_events = settings->keeps_whole_records || settings->mark_type_count > 0 ||
                                   settings->by_event != 0 || settings->filter != NULL;
    recorder->next_message_id = (uint64_t)settings->worker + 1;
    recorder->readings.counter_sets = counter_sets_make(settings->worker, settings->worker_count);
    recorder->readings.types.meanings = settings->meanings;
    recorder->readings.types.labels = settings->labels;
    return recorder;
}

void recorder_destroy(struct recorder *recorder)
{
    if (recorder != NULL) {
        lanes_free(&recorder->lanes);
        counter_sets_free(&recorder->readings.counter_sets);
        free(recorder);
    }
}

static bool is_mark(const struct recorder_settings *settings, uint64_t type)
{
    for (size_t i = 0; i < settings->mark_type_count; i++) {
        if (type == settings->mark_types[i]) {
            return true;
        }
    }
    return false;
}

void recorder_keep_whole_events(struct recorder *recorder, struct location location, uint64_t time,
                                const uint64_t *pairs, const uint64_t *end)
{
    for (; pairs < end; pairs += 2) {
        struct whole_record event = {time, pairs[1], (uint32_t)pairs[0], location.cpu};

        if (is_mark(&recorder->settings, pairs[0])) {
            *(struct whole_record *)recorder_extend(recorder, &location, LANE_MARKS) = event;
        }
        if (pairs[0] == recorder->settings.by_event && pairs[0] != 0 && location.thread == 0) {
            *(struct event *)recorder_extend(recorder, &location, LANE_BY_EVENT) =
                (struct event){time, pairs[1], KIND_NONE};
        }
        if (recorder->settings.keeps_whole_records) {
            *(struct whole_record *)recorder_extend(recorder, &location, LANE_WHOLE_EVENTS) = event;
        }
    }
}

void recorder_add_any_event(struct recorder *recorder, const struct location *location,
                            uint64_t time, uint32_t type, uint64_t value)
{
    const uint64_t pair[] = {type, value};

    recorder_add_events(recorder, location, time, pair, pair + COUNT_OF(pair));
}

void recorder_add_link(struct recorder *recorder, const struct message *link)
{
    const struct record_filter *filter = recorder->settings.filter;

    if (filter != NULL ? !filter->keeps_message(recorder, link)
                       : !recorder->settings.keeps_whole_records) {
        return;
    }
    *(struct whole_message *)recorder_extend(recorder, &link->sender, LANE_WHOLE_MESSAGES) =
        (struct whole_message){
            .logical_send = link->logical_send,
            .physical_send = link->physical_send,
            .logical_receive = link->logical_receive,
            .physical_receive = link->physical_receive,
            .size = link->size,
            .tag = link->tag,
            .cpu = link->sender.cpu,
            .receiver = link->receiver.rank,
            .receiver_thread = link->receiver.thread,
            .receiver_cpu = link->receiver.cpu,
        };
}
