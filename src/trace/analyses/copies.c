/* /copies: the copies of the application's streams, by direction.
 *
 * A copy's label may give its direction, and an event at its start its size. Extrae's labels give
 * none, but it draws an arrow that leaves the stream as a copy to the host begins, or reaches it as
 * one to the device ends. Records of one moment come in any order.
 */
#include "base/memory.h"
#include "tables/gpu_tables.h"
#include "trace/analyses/analysis.h"
#include "trace/analyses/gpu_kinds.h"

struct copy {
    bool exists;
    struct interval span; /* until the trace's end while it is open */
    bool is_open;
    uint32_t kind;
    enum copy_direction direction;

    /* Each has the value 0 until it is met. */
    struct event size;
    struct event arrow_out;
    struct event arrow_in;
};

enum copy_sum {
    SUM_COUNT,
    SUM_TIME,
    SUM_BYTES,
    SUM_SIZED_TIME,
    COPY_SUMS,
};

struct copies {
    const struct windows *windows;
    struct analysis_output output;
    struct gpu_label_cache label_cache;

    struct copy previous; /* whose arrow may follow the start of the next */
    struct copy latest;
    struct copy early; /* only the details that precede their copy */
    uint64_t sums[COPY_DIRECTION_COUNT][COPY_SUMS];
};

static void *create(const struct analysis_setup *setup)
{
    struct copies *copies = allocate(1, sizeof *copies);

    copies->windows = setup->windows;
    copies->output = setup->output;
    copies->label_cache = gpu_label_cache_make(setup->trace);
    return copies;
}

static void destroy(void *state)
{
    gpu_label_cache_free(&((struct copies *)state)->label_cache);
    free(state);
}

static uint64_t value_at(struct event detail, uint64_t time)
{
    return detail.time == time ? detail.value : 0;
}

static void add_copy(struct copies *copies, const struct copy *copy)
{
    struct interval span = copy->span;

    if (!copy->exists || !windows_meet(copies->windows, span.start, span.end)) {
        return;
    }

    uint64_t sent = value_at(copy->arrow_out, span.start);
    uint64_t received = value_at(copy->arrow_in, span.end);
    uint64_t bytes = value_at(copy->size, span.start);
    enum copy_direction direction = copy->direction;
    if (direction == COPY_UNKNOWN && (sent > 0 || received > 0)) {
        direction = sent > 0 ? COPY_TO_HOST : COPY_TO_DEVICE;
    }
    if (bytes == 0) {
        bytes = sent > 0 ? sent : received;
    }

    uint64_t time = windows_measure(copies->windows, span.start, span.end);
    uint64_t more[COPY_SUMS] = {
        [SUM_COUNT] = 1,
        [SUM_TIME] = time,
        [SUM_BYTES] = time > 0 ? windows_share(copies->windows, bytes, span) : bytes,
        [SUM_SIZED_TIME] = bytes > 0 ? time : 0,
    };
    for (size_t i = 0; i < COPY_SUMS; i++) {
        copies->sums[direction][i] = saturating_add(copies->sums[direction][i], more[i]);
    }
}

static void end_latest(struct copies *copies, uint64_t time)
{
    if (copies->latest.is_open) {
        copies->latest.span.end = time;
        copies->latest.is_open = false;
    }
}

static void begin_copy(struct copies *copies, const struct event *event)
{
    end_latest(copies, event->time);
    add_copy(copies, &copies->previous);
    copies->previous = copies->latest;
    copies->latest = (struct copy){
        .exists = true,
        .span = {event->time, copies->windows->duration},
        .is_open = true,
        .kind = event->kind,
        .direction = gpu_label_cache_find(&copies->label_cache, event_key_of(event)).direction,
        .size = copies->early.size,
        .arrow_out = copies->early.arrow_out,
    };
    copies->early = (struct copy){0};
}

static void take_event(struct copies *copies, const struct event *event)
{
    bool is_at_start = copies->latest.exists && copies->latest.span.start == event->time;
    struct copy *starting = is_at_start ? &copies->latest : &copies->early;

    if (gpu_label_cache_opens_copy(&copies->label_cache, event)) {
        begin_copy(copies, event);
    } else if (event->kind == copies->latest.kind) {
        end_latest(copies, event->time);
    } else if (event->kind == KIND_GPU_LENGTH) {
        end_latest(copies, saturating_add(event->time, event->value));
    } else if ((event->kind == KIND_CUDA_BYTES || event->kind == KIND_HIP_BYTES) &&
               event->value != 0) {
        starting->size = *event;
    } else if (event->kind == KIND_ARROW_OUT) {
        starting->arrow_out = *event;
    } else if (event->kind == KIND_ARROW_IN) {
        bool ends_previous = copies->previous.exists && copies->previous.span.end == event->time;
        (ends_previous ? &copies->previous : &copies->latest)->arrow_in = *event;
    }
}

static void visit(void *state, const struct slice *slice)
{
    struct copies *copies = state;
    const struct event *events = slice->lanes[LANE_EVENTS].records;

    if (slice->place.kind != THREAD_STREAM || !slice->place.is_in_application) {
        return;
    }
    for (size_t i = 0; i < slice->lanes[LANE_EVENTS].count; i++) {
        take_event(copies, &events[i]);
    }
    if (slice->is_last) {
        add_copy(copies, &copies->previous);
        add_copy(copies, &copies->latest);
        copies->previous = copies->latest = copies->early = (struct copy){0};
    }
}

static bool pack_trace(void *state, struct vector *bytes)
{
    const struct copies *copies = state;

    vector_append(bytes, copies->sums, sizeof copies->sums);
    return false;
}

static void merge_trace(void *state, struct unpacker *bytes)
{
    struct copies *copies = state;

    for (size_t direction = 0; direction < COPY_DIRECTION_COUNT; direction++) {
        uint64_t *sums = copies->sums[direction];
        for (size_t i = 0; i < COPY_SUMS; i++) {
            sums[i] = saturating_add(sums[i], unpack_number(bytes));
        }
    }
}

static void finish_trace(void *state)
{
    static const char *const names[COPY_DIRECTION_COUNT] = {
        [COPY_TO_DEVICE] = "to_device",
        [COPY_TO_HOST] = "to_host",
        [COPY_AMONG_GPUS] = "device_to_device",
        [COPY_MEMSET] = "memset",
        [COPY_UNKNOWN] = "unknown",
    };
    struct copies *copies = state;
    struct table table = table_make(&copies_table);

    for (size_t direction = 0; direction < COPY_DIRECTION_COUNT; direction++) {
        const uint64_t *sums = copies->sums[direction];
        struct copy_row row = {names[direction], table_sum(sums[SUM_COUNT]),
                               table_sum(sums[SUM_TIME]), table_sum(sums[SUM_BYTES]),
                               table_sum(sums[SUM_SIZED_TIME])};

        vector_append(&table.rows, &row, row.count > 0 ? 1 : 0);
    }
    output_post(copies->output, &table, NULL);
    table_free(&table);
}

const struct analysis copies_analysis = {
    .create = create,
    .destroy = destroy,
    .visit = visit,
    .trace = {pack_trace, merge_trace},
    .finish_trace = finish_trace,
};
