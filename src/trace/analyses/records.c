/* With --records, a rank's `records/`: every record, whatever the windows. */
#include "base/memory.h"
#include "trace/analyses/analysis.h"

struct records {
    uint64_t duration;
    struct analysis_output output;

    struct table states;
    struct table events;
    struct table messages;
};

static void *create(const struct analysis_setup *setup)
{
    struct records *records = allocate(1, sizeof *records);

    records->duration = setup->trace->duration;
    records->output = setup->output;
    records->states = table_make(&state_records_table);
    records->events = table_make(&event_records_table);
    records->messages = table_make(&message_records_table);
    return records;
}

static void destroy(void *state)
{
    struct records *records = state;

    table_free(&records->states);
    table_free(&records->events);
    table_free(&records->messages);
    free(records);
}

static struct message_record_row message_row(int32_t thread, const struct whole_message *message)
{
    return (struct message_record_row){
        .thread = thread,
        .cpu = (int32_t)message->cpu,
        .logical_send_ns = (int64_t)message->logical_send,
        .physical_send_ns = (int64_t)message->physical_send,
        .receiver = (int32_t)message->receiver,
        .receiver_thread = (int32_t)message->receiver_thread,
        .receiver_cpu = (int32_t)message->receiver_cpu,
        .logical_receive_ns = (int64_t)message->logical_receive,
        .physical_receive_ns = (int64_t)message->physical_receive,
        .bytes = (int64_t)message->size,
        .tag = (int64_t)message->tag,
    };
}

static void visit(void *state, const struct slice *slice)
{
    struct records *records = state;
    const struct whole_record *states = slice->lanes[LANE_WHOLE_STATES].records;
    const struct whole_record *events = slice->lanes[LANE_WHOLE_EVENTS].records;
    const struct whole_message *messages = slice->lanes[LANE_WHOLE_MESSAGES].records;
    const struct place *place = &slice->place;
    int32_t thread = (int32_t)place->thread;

    for (size_t i = 0; i < slice->lanes[LANE_WHOLE_STATES].count; i++) {
        uint64_t end = smaller(states[i].value, records->duration);
        *(struct state_record_row *)vector_extend(&records->states.rows, 1) =
            (struct state_record_row){thread, (int32_t)states[i].cpu, (int64_t)states[i].time,
                                      (int64_t)end, states[i].type};
    }
    for (size_t i = 0; i < slice->lanes[LANE_WHOLE_EVENTS].count; i++) {
        *(struct event_record_row *)vector_extend(&records->events.rows, 1) =
            (struct event_record_row){thread, (int32_t)events[i].cpu, (int64_t)events[i].time,
                                      events[i].type, events[i].value};
    }
    for (size_t i = 0; i < slice->lanes[LANE_WHOLE_MESSAGES].count; i++) {
        *(struct message_record_row *)vector_extend(&records->messages.rows, 1) =
            message_row(thread, &messages[i]);
    }
    output_post_if_full(records->output, &records->states, place);
    output_post_if_full(records->output, &records->events, place);
    output_post_if_full(records->output, &records->messages, place);
}

static void leave_rank(void *state, const struct place *place)
{
    struct records *records = state;

    output_post(records->output, &records->states, place);
    output_post(records->output, &records->events, place);
    output_post(records->output, &records->messages, place);
}

const struct analysis records_analysis = {
    .create = create,
    .destroy = destroy,
    .visit = visit,
    .leave_rank = leave_rank,
};
