#include "trace/analyses/gap_hosts.h"

#include "tables/gpu_tables.h"

enum {
    DEEPEST_FUNCTION = 1 << 16, /* past it, a new function ends the innermost */
};

/* What one thread did during one gap. */
struct gap_host {
    uint64_t after_thread; /* its number plus 1, or 0 for none */
    uint64_t after_launch; /* the same for the time of its last launch before the gap's end */
    uint64_t times[HOST_ACTIVITY_COUNT];
    struct event call;
};

const char *host_activity_name(uint32_t activity)
{
    static const char *const names[HOST_ACTIVITY_COUNT] = {
        [GPU_CALL_LAUNCH] = ROLE_LAUNCH, [GPU_CALL_SYNCHRONISE] = ROLE_SYNCHRONISE,
        [GPU_CALL_COPY] = ROLE_COPY,     [GPU_CALL_OTHER] = ROLE_RUNTIME,
        [HOST_MPI] = ROLE_MPI,           [HOST_USEFUL] = ROLE_USEFUL,
        [HOST_OTHER] = ROLE_OTHER,
    };

    return names[activity];
}

struct gap_hosts gap_hosts_make(const struct trace *trace, const struct windows *windows,
                                const struct devices *devices)
{
    return (struct gap_hosts){
        .trace = trace,
        .windows = windows,
        .all_gaps = &devices->gaps,
        .of_thread = VECTOR_OF(struct gap_host),
        .of_rank = VECTOR_OF(struct gap_host),
        .functions = VECTOR_OF(struct event),
        .rows = table_make(&device_gaps_table),
    };
}

void gap_hosts_free(struct gap_hosts *hosts)
{
    vector_free(&hosts->of_thread);
    vector_free(&hosts->of_rank);
    vector_free(&hosts->functions);
    table_free(&hosts->rows);
}

static const struct device_gap *gap_at(const struct gap_hosts *hosts, size_t index)
{
    return vector_at(hosts->all_gaps, hosts->first_gap + index);
}

void gap_hosts_begin_thread(struct gap_hosts *hosts, const struct place *place)
{
    if (hosts->gap_count > 0 && gap_at(hosts, 0)->rank != place->rank) {
        hosts->first_gap += hosts->gap_count;
        hosts->gap_count = 0;
        hosts->of_rank.count = 0;
    }
    while (hosts->first_gap + hosts->gap_count < hosts->all_gaps->count &&
           gap_at(hosts, hosts->gap_count)->rank == place->rank) {
        hosts->gap_count++;
    }
    hosts->functions.count = 0;
    hosts->of_thread.count = 0;
    vector_resize(&hosts->of_thread, hosts->gap_count);
    vector_resize(&hosts->of_rank, hosts->gap_count);
}

static uint64_t overlap(const struct gap_hosts *hosts, const struct device_gap *gap,
                        struct interval span)
{
    uint64_t start = larger(span.start, gap->span.start);
    uint64_t end = smaller(span.end, gap->span.end);

    return start < end ? windows_measure(hosts->windows, start, end) : 0;
}

/* Inner calls end first, so of two that begin together the one that is known stays. */
static void offer_call(struct gap_hosts *hosts, size_t index, const struct event *call,
                       uint64_t end)
{
    const struct device_gap *gap = gap_at(hosts, index);
    struct gap_host *host = vector_at(&hosts->of_thread, index);

    if (2 * overlap(hosts, gap, (struct interval){call->time, end}) >= gap->idle &&
        (host->call.value == 0 || call->time > host->call.time)) {
        host->call = *call;
    }
}

void gap_hosts_add_time(struct gap_hosts *hosts, struct interval span, uint32_t activity,
                        const struct event *call)
{
    struct gap_host *of_thread = hosts->of_thread.items;

    for (size_t i = 0; i < hosts->gap_count; i++) {
        uint64_t time = overlap(hosts, gap_at(hosts, i), span);

        of_thread[i].times[activity] += time;
        if (time > 0 && call->value != 0) {
            offer_call(hosts, i, call, span.end);
        }
    }
}

void gap_hosts_add_launch(struct gap_hosts *hosts, uint64_t time)
{
    struct gap_host *of_thread = hosts->of_thread.items;

    for (size_t i = 0; i < hosts->gap_count; i++) {
        if (time <= gap_at(hosts, i)->span.end) {
            of_thread[i].after_launch = time + 1;
        }
    }
}

static void end_function(struct gap_hosts *hosts, uint64_t time)
{
    for (size_t i = 0; i < hosts->gap_count; i++) {
        offer_call(hosts, i, vector_last(&hosts->functions), time);
    }
    hosts->functions.count--;
}

void gap_hosts_add_function_event(struct gap_hosts *hosts, const struct event *event)
{
    if (hosts->functions.count > 0 &&
        (event->value == 0 || hosts->functions.count == DEEPEST_FUNCTION)) {
        end_function(hosts, event->time);
    }
    if (event->value != 0) {
        vector_append(&hosts->functions, event, 1);
    }
}

/* Threads come in rising order, so a tie stays with the lowest. */
static void offer_host(struct gap_hosts *hosts, size_t index, const struct gap_host *host)
{
    struct gap_host *chosen = vector_at(&hosts->of_rank, index);

    if (chosen->after_thread == 0 || host->after_launch > chosen->after_launch) {
        *chosen = *host;
    }
}

void gap_hosts_end_thread(struct gap_hosts *hosts, const struct place *place)
{
    while (hosts->functions.count > 0) {
        end_function(hosts, hosts->windows->duration);
    }
    for (size_t i = 0; place->kind == THREAD_CPU && i < hosts->gap_count; i++) {
        struct gap_host *host = vector_at(&hosts->of_thread, i);

        host->after_thread = (uint64_t)place->thread + 1;
        offer_host(hosts, i, host);
    }
}

void gap_hosts_pack(const struct gap_hosts *hosts, struct vector *bytes)
{
    pack_items(bytes, &hosts->of_rank);
}

void gap_hosts_merge(struct gap_hosts *hosts, struct unpacker *bytes)
{
    for (size_t i = 0; unpacker_has_more(bytes); i++) {
        struct gap_host host;

        unpack_bytes(bytes, &host, sizeof host);
        offer_host(hosts, i, &host);
    }
}

void gap_hosts_add_rows(struct gap_hosts *hosts)
{
    for (size_t i = 0; i < hosts->gap_count; i++) {
        const struct device_gap *gap = gap_at(hosts, i);
        const struct gap_host *host = vector_at(&hosts->of_rank, i);
        uint32_t longest = HOST_OTHER;

        for (uint32_t activity = 0; activity < HOST_OTHER; activity++) {
            longest = host->times[activity] > host->times[longest] ? activity : longest;
        }
        *(struct device_gap_row *)vector_push(&hosts->rows.rows) = (struct device_gap_row){
            .rank = (int32_t)gap->rank,
            .device = gap->device,
            .start_ns = (int64_t)gap->span.start,
            .end_ns = (int64_t)gap->span.end,
            .idle_ns = (int64_t)gap->idle,
            .thread = (int32_t)host->after_thread - 1,
            .activity = host_activity_name(longest),
            .activity_ns = (int64_t)host->times[longest],
            .call = host->call.value != 0 ? event_key_label(hosts->trace, event_key_of(&host->call))
                                          : "",
        };
    }
}
