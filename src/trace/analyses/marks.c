#include "trace/analyses/marks.h"

struct thread_marks {
    uint64_t from_count;
    uint64_t to_count;
    bool is_off;
    bool was_switched_on;
    uint64_t on_since;
    uint64_t first_off; /* 0 until then */
    bool was_switched_off;
};

struct marks marks_make(const struct trace *trace, struct event_choice from, struct event_choice to)
{
    return (struct marks){
        .from = from,
        .to = to,
        .tracing_type = trace->meanings.types[KIND_TRACING],
        .duration = trace->duration,
        .earliest_from = UINT64_MAX,
        .traced = VECTOR_OF(struct interval),
    };
}

void marks_free(struct marks *marks)
{
    vector_free(&marks->traced);
}

static bool is_chosen(const struct event_choice *choice, const struct whole_record *event,
                      uint64_t *count)
{
    bool has_value = choice->takes_any_value ? event->value != 0 : event->value == choice->value;

    return choice->is_given && event->type == choice->type && has_value &&
           ++*count == choice->occurrence;
}

static void add_span(struct marks *marks, uint64_t start, uint64_t end)
{
    vector_append(&marks->traced, &(struct interval){start, end}, 1);
}

static void take_switch(struct marks *marks, struct thread_marks *thread,
                        const struct whole_record *event)
{
    if (event->value != 0 && (thread->is_off || !thread->was_switched_on)) {
        thread->is_off = false;
        thread->was_switched_on = true;
        thread->on_since = event->time;
    } else if (event->value == 0 && !thread->is_off) {
        if (thread->was_switched_on) {
            add_span(marks, thread->on_since, event->time);
        } else {
            thread->first_off = event->time;
        }
        thread->is_off = true;
        thread->was_switched_off = true;
    }
}

static bool is_work(const struct event *event)
{
    return event->value != 0 && ((event->kind < MPI_KIND_COUNT && event->kind != KIND_MPI_OTHER) ||
                                 event->kind == KIND_PARALLEL || event->kind == KIND_NEW_PARALLEL);
}

/* In a lane of struct event. */
static bool has_work_before(struct shard *shard, enum lane lane, size_t buffer_budget, uint64_t end)
{
    struct cursor cursor = cursor_open(shard, lane, buffer_budget);
    bool has_work = false;

    for (bool has_more = true; has_more && !has_work;) {
        struct record_span span = cursor_next(&cursor);
        size_t count = record_span_count_before(span, sizeof(struct event), end);

        for (size_t i = 0; i < count; i++) {
            has_work |= is_work((const struct event *)span.records + i);
        }
        has_more = count > 0 && count == span.count;
    }
    cursor_close(&cursor);
    return has_work;
}

static struct thread_marks read_marks(struct marks *marks, struct cursor *events)
{
    struct thread_marks thread = {0};

    for (struct record_span span = cursor_next(events); span.count > 0;
         span = cursor_next(events)) {
        for (size_t i = 0; i < span.count; i++) {
            const struct whole_record *event = (const struct whole_record *)span.records + i;
            if (is_chosen(&marks->from, event, &thread.from_count)) {
                marks->earliest_from = smaller(marks->earliest_from, event->time);
            }
            if (is_chosen(&marks->to, event, &thread.to_count)) {
                marks->after_latest_to = larger(marks->after_latest_to, event->time + 1);
            }
            if (event->type == marks->tracing_type) {
                take_switch(marks, &thread, event);
            }
        }
    }
    return thread;
}

void marks_take_thread(struct marks *marks, struct shard *shard, size_t buffer_budget)
{
    struct cursor events = cursor_open(shard, LANE_MARKS, buffer_budget);
    struct thread_marks thread = read_marks(marks, &events);

    cursor_close(&events);
    if (thread.first_off > 0) {
        marks->first_span_end = larger(marks->first_span_end, thread.first_off);
        marks->has_first_span_work =
            marks->has_first_span_work ||
            has_work_before(shard, LANE_EVENTS, buffer_budget, thread.first_off) ||
            has_work_before(shard, LANE_REGIONS, buffer_budget, thread.first_off);
    }
    if (thread.was_switched_on && !thread.is_off) {
        add_span(marks, thread.on_since, marks->duration);
    } else if (!thread.was_switched_on && thread.is_off) {
        add_span(marks, 0, thread.first_off);
    }
    marks->was_switched_off |= thread.was_switched_off;
    intervals_unite(&marks->traced);
}

void marks_finish(struct marks *marks)
{
    if (marks->has_first_span_work) {
        add_span(marks, 0, marks->first_span_end);
    }
    intervals_unite(&marks->traced);
}
