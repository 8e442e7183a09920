/* The host's side of a GPU run: /gpu_calls, and through gap_hosts.h, /device_gaps. */
#include "base/memory.h"
#include "tables/gpu_tables.h"
#include "trace/analyses/analysis.h"
#include "trace/analyses/gap_hosts.h"

struct runtime_total {
    struct event_key key;
    uint64_t count;
    uint64_t time;
    uint64_t useful;
};

struct gpu_calls {
    const struct trace *trace;
    const struct windows *windows;
    struct devices *devices;
    struct analysis_output output;
    struct gpu_label_cache label_cache;

    bool is_in_application;
    struct host_tracker tracker;
    uint64_t useful_end; /* of the bursts that have begun */
    struct gap_hosts gaps;
    struct map totals;
};

static void *create(const struct analysis_setup *setup)
{
    struct gpu_calls *calls = allocate(1, sizeof *calls);

    calls->trace = setup->trace;
    calls->windows = setup->windows;
    calls->devices = setup->devices;
    calls->output = setup->output;
    calls->label_cache = gpu_label_cache_make(setup->trace);
    calls->gaps = gap_hosts_make(setup->trace, setup->windows, setup->devices);
    calls->totals = MAP_OF(struct runtime_total, struct event_key);
    return calls;
}

static void destroy(void *state)
{
    struct gpu_calls *calls = state;

    gpu_label_cache_free(&calls->label_cache);
    gap_hosts_free(&calls->gaps);
    map_free(&calls->totals);
    free(calls);
}

static void begin_thread(void *state, const struct place *place)
{
    struct gpu_calls *calls = state;

    if (calls->devices->are_used) {
        calls->is_in_application = place->is_in_application;
        calls->tracker = (struct host_tracker){0};
        calls->useful_end = 0;
        gap_hosts_begin_thread(&calls->gaps, place);
    }
}

static void add_total(struct gpu_calls *calls, struct runtime_total more)
{
    struct runtime_total *total = MAP_ENTER(&calls->totals, &more.key);

    total->count += more.count;
    total->time = saturating_add(total->time, more.time);
    total->useful = saturating_add(total->useful, more.useful);
}

static void add_piece(struct gpu_calls *calls, const struct host_piece *piece)
{
    struct interval span = piece->span;
    struct interval useful = {span.start, clamp(calls->useful_end, span.start, span.end)};
    struct event_key key = event_key_of(&piece->call);

    if (key.value == 0) {
        gap_hosts_add_time(&calls->gaps, useful, HOST_USEFUL, &piece->call);
        gap_hosts_add_time(&calls->gaps, (struct interval){useful.end, span.end}, HOST_OTHER,
                           &piece->call);
        return;
    }
    if (key.kind < MPI_KIND_COUNT) {
        gap_hosts_add_time(&calls->gaps, span, HOST_MPI, &piece->call);
        return;
    }

    uint64_t time = windows_measure(calls->windows, span.start, span.end);
    gap_hosts_add_time(&calls->gaps, span, gpu_label_cache_find(&calls->label_cache, key).role,
                       &piece->call);
    if (time > 0 && calls->is_in_application) {
        add_total(calls,
                  (struct runtime_total){
                      key, 0, time, windows_measure(calls->windows, useful.start, useful.end)});
    }
}

static void advance(struct gpu_calls *calls, uint64_t time)
{
    for (struct host_piece piece; host_tracker_advance(&calls->tracker, time, &piece);) {
        add_piece(calls, &piece);
    }
}

static void begin_call(struct gpu_calls *calls, const struct event *event)
{
    enum gpu_call_role role = gpu_label_cache_find(&calls->label_cache, event_key_of(event)).role;

    if (role == GPU_CALL_LAUNCH || role == GPU_CALL_COPY) {
        gap_hosts_add_launch(&calls->gaps, event->time);
    }
    if (calls->is_in_application && windows_hold(calls->windows, event->time)) {
        add_total(calls, (struct runtime_total){event_key_of(event), .count = 1});
    }
}

static void take_event(struct gpu_calls *calls, const struct event *event)
{
    if (event->kind == KIND_USER_FUNCTION) {
        advance(calls, event->time);
        gap_hosts_add_function_event(&calls->gaps, event);
    } else if (host_tracker_wants(event)) {
        advance(calls, event->time);
        if (host_tracker_take(&calls->tracker, event)) {
            begin_call(calls, event);
        }
    }
}

static void visit(void *state, const struct slice *slice)
{
    struct gpu_calls *calls = state;
    const struct event *events = slice->lanes[LANE_EVENTS].records;
    size_t event_count = slice->lanes[LANE_EVENTS].count;
    size_t next = 0;

    if (!calls->devices->are_used || slice->place.kind != THREAD_CPU) {
        return;
    }
    for (size_t i = 0; i < slice->burst_count; i++) {
        for (; next < event_count && events[next].time <= slice->bursts[i].start; next++) {
            take_event(calls, &events[next]);
        }
        advance(calls, slice->bursts[i].start);
        calls->useful_end = larger(calls->useful_end, slice->bursts[i].end);
    }
    for (; next < event_count; next++) {
        take_event(calls, &events[next]);
    }
    if (slice->is_last) {
        advance(calls, calls->windows->duration);
    }
}

static void end_thread(void *state, const struct place *place, struct thread_summary *summary)
{
    (void)summary;
    gap_hosts_end_thread(&((struct gpu_calls *)state)->gaps, place);
}

static bool pack_rank(void *state, struct vector *bytes)
{
    gap_hosts_pack(&((struct gpu_calls *)state)->gaps, bytes);
    return false;
}

static void merge_rank(void *state, struct unpacker *bytes)
{
    gap_hosts_merge(&((struct gpu_calls *)state)->gaps, bytes);
}

static void finish_rank(void *state, const struct place *place)
{
    struct gpu_calls *calls = state;

    gap_hosts_add_rows(&calls->gaps);
    output_post_if_full(calls->output, &calls->gaps.rows, place);
}

static void leave_trace(void *state)
{
    struct gpu_calls *calls = state;

    output_post(calls->output, &calls->gaps.rows, NULL);
}

static bool pack_trace(void *state, struct vector *bytes)
{
    pack_items(bytes, &((struct gpu_calls *)state)->totals.entries);
    return false;
}

static void merge_trace(void *state, struct unpacker *bytes)
{
    while (unpacker_has_more(bytes)) {
        struct runtime_total more;

        unpack_bytes(bytes, &more, sizeof more);
        add_total(state, more);
    }
}

static int compare_keys(const void *left, const void *right)
{
    const struct event_key *a = left;
    const struct event_key *b = right;

    return a->kind != b->kind ? THREE_WAY(a->kind, b->kind) : THREE_WAY(a->value, b->value);
}

static void finish_trace(void *state)
{
    struct gpu_calls *calls = state;
    struct devices *devices = calls->devices;
    struct table table = table_make(&gpu_calls_table);

    map_sort(&calls->totals, compare_keys);
    for (size_t i = 0; i < calls->totals.entries.count; i++) {
        const struct runtime_total *total = vector_at(&calls->totals.entries, i);

        *(struct gpu_call_row *)vector_push(&table.rows) = (struct gpu_call_row){
            .name = event_key_label(calls->trace, total->key),
            .role = host_activity_name(gpu_label_cache_find(&calls->label_cache, total->key).role),
            .count = (int64_t)total->count,
            .total_ns = table_sum(total->time),
            .useful_ns = table_sum(total->useful),
        };
        devices->useful_call_time = saturating_add(devices->useful_call_time, total->useful);
    }
    devices->has_calls = table.rows.count > 0;
    output_post(calls->output, &table, NULL);
    table_free(&table);
}

const struct analysis gpu_calls_analysis = {
    .create = create,
    .destroy = destroy,
    .begin_thread = begin_thread,
    .visit = visit,
    .end_thread = end_thread,
    .rank = {pack_rank, merge_rank},
    .finish_rank = finish_rank,
    .leave_trace = leave_trace,
    .trace = {pack_trace, merge_trace},
    .finish_trace = finish_trace,
};
