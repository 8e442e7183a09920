#include "reduce/trace/devices.h"

#include "tables/gpu_tables.h"
#include "trace/analyses/derived_states.h"
#include "trace/analyses/device_union.h"
#include "trace/analyses/stream_track.h"
#include "trace/analyses/totals.h"
#include "trace/records/gpu_recorder.h"
#include "trace/records/streams.h"

enum {
    TRACKS_DIVISOR = 16, /* freed before the analyses take that share for regions */
    PIECE_SIZE = 1 << 16,
    MOST_GAPS_OF_RANK = 80, /* each costs a step for every call of the rank */
};

enum host_evidence {
    HAS_STATES = 1 << 0,
    HAS_CALLS = 1 << 1,
};

struct device_key {
    uint32_t application;
    uint32_t node;
    uint32_t rank; /* only if the node is unknown */
    int32_t device;
};

struct device_leader {
    struct device_key key;
    uint32_t thread;
};

static struct interval own_threads(const struct trace_job *work)
{
    const uint32_t *owned = work->owners.first_threads + team_worker(work->job->team);

    return (struct interval){owned[0], owned[1]};
}

static bool owns(const struct trace_job *work, uint32_t thread)
{
    return thread >= own_threads(work).start && thread < own_threads(work).end;
}

static size_t cursor_budget(const struct trace_job *work)
{
    return work->job->options->memory / CURSOR_DIVISOR;
}

/* Returns the enum host_evidence of this worker's CPU threads. If none has states, lists those
 * that take no part in the program.
 */
static uint64_t inspect_cpu_threads(struct trace_job *work, struct vector *bystanders)
{
    const struct trace_header *header = &work->trace.header;
    uint64_t evidence = 0;

    shard_rewind(&work->shard);
    for (uint32_t thread = (uint32_t)own_threads(work).start; owns(work, thread); thread++) {
        uint32_t rank = header_rank_of(header, thread);
        uint32_t place = thread - header_rank(header, rank)->first_thread;

        if (header_role(header, rank, place).kind != THREAD_CPU) {
            continue;
        }
        shard_select(&work->shard, thread);
        if (shard_segments(&work->shard, LANE_STATES).list->count > 0) {
            return HAS_STATES;
        }
        if (thread_takes_part(&work->shard, place == 0, cursor_budget(work))) {
            evidence = HAS_CALLS;
        } else {
            vector_append(bystanders, &thread, 1);
        }
    }
    return evidence;
}

static void choose_cpu_threads(struct trace_job *work)
{
    struct team *team = work->job->team;
    struct vector bystanders = VECTOR_OF(uint32_t);

    work->devices.derives_states =
        team_combine_one(team, TEAM_OR, inspect_cpu_threads(work, &bystanders)) == HAS_CALLS;
    if (work->devices.derives_states) {
        team_gather_all(team, &bystanders);
        for (size_t i = 0; i < bystanders.count; i++) {
            header_set_role(&work->trace.header, *(uint32_t *)vector_at(&bystanders, i),
                            (struct thread_role){THREAD_OTHER, NO_DEVICE});
        }
        labels_name_states(&work->trace.labels);
        gpu_label_states(&work->trace.labels);
    }
    if (work->devices.derives_states && team_leads(team)) {
        trace_job_warn(work, "derived_states",
                       "the trace has no states, so a thread that calls the GPU or MPI is taken as "
                       "useful outside those calls, and any other is left out");
    }
    vector_free(&bystanders);
}

/* A device is united by the owner of its first stream. These are the streams that this worker
 * owns or unites, in the order of their threads.
 */
static struct vector list_streams(const struct trace_job *work)
{
    const struct trace_header *header = &work->trace.header;
    struct map leaders = MAP_OF(struct device_leader, struct device_key);
    struct vector streams = VECTOR_OF(struct stream);

    for (uint32_t thread = 0; thread < header->roles.count; thread++) {
        const struct thread_role *role = vector_at(&header->roles, thread);
        bool is_new = false;

        if (role->kind != THREAD_STREAM) {
            continue;
        }

        uint32_t number = header_rank_of(header, thread);
        const struct rank *rank = header_rank(header, number);
        struct device_key key = {rank->application, rank->node, rank->node == 0 ? number : 0,
                                 role->device};
        struct device_leader *leader = map_enter(&leaders, &key, &is_new);
        leader->thread = is_new ? thread : leader->thread;
        if (owns(work, thread) || owns(work, leader->thread)) {
            vector_append(&streams,
                          &(struct stream){thread, leader->thread, number, .device = role->device},
                          1);
        }
    }
    map_free(&leaders);
    return streams;
}

static void write_tracks(struct trace_job *work, struct vector *streams, struct spool *tracks)
{
    struct gpu_label_cache label_cache = gpu_label_cache_make(&work->trace);

    shard_rewind(&work->shard);
    for (size_t i = 0; i < streams->count; i++) {
        struct stream *stream = vector_at(streams, i);

        if (owns(work, stream->thread)) {
            shard_select(&work->shard, stream->thread);
            stream->offset = spool_size(tracks);
            stream_track_write(&label_cache, &work->shard, cursor_budget(work), tracks);
            stream->size = spool_size(tracks) - stream->offset;
        }
    }
    gpu_label_cache_free(&label_cache);
}

/* In pieces, of which only the last is not full. */
static void send_track(struct team *team, int target, const struct stream *stream,
                       struct spool *tracks, struct vector *piece)
{
    for (uint64_t sent = 0; sent <= stream->size; sent += PIECE_SIZE) {
        vector_resize(piece, smaller(stream->size - sent, PIECE_SIZE));
        if (piece->count > 0) {
            spool_read(tracks, stream->offset + sent, piece->count, piece->items);
        }
        team_send(team, target, piece->items, piece->count);
    }
}

static void receive_track(struct team *team, int source, struct stream *stream,
                          struct spool *tracks, struct vector *piece)
{
    stream->offset = spool_size(tracks);
    do {
        piece->count = 0;
        team_receive(team, source, piece);
        if (piece->count > 0) {
            spool_append(tracks, piece->items, piece->count);
        }
    } while (piece->count == PIECE_SIZE);
    stream->size = spool_size(tracks) - stream->offset;
}

/* All workers go through the streams in one order, so none waits for ever. Those that go to even
 * workers go first: else, where nodes straddle the owners, each would wait for the one before.
 */
static void route_tracks(struct trace_job *work, struct vector *streams, struct spool *tracks)
{
    struct team *team = work->job->team;
    struct vector piece = VECTOR_OF(char);

    for (int parity = 0; parity < 2; parity++) {
        for (size_t i = 0; i < streams->count; i++) {
            struct stream *stream = vector_at(streams, i);
            int source = owners_of_thread(&work->owners, stream->thread);
            int target = owners_of_thread(&work->owners, stream->leader);

            if (source == target || target % 2 != parity) {
                continue;
            }
            if (source == team_worker(team)) {
                send_track(team, target, stream, tracks, &piece);
            } else {
                receive_track(team, source, stream, tracks, &piece);
            }
        }
    }
    vector_free(&piece);
}

static int compare_streams(const void *left, const void *right)
{
    const struct stream *a = left;
    const struct stream *b = right;

    return a->leader != b->leader ? THREE_WAY(a->leader, b->leader)
                                  : THREE_WAY(a->thread, b->thread);
}

static void unite_tracks(struct trace_job *work, struct vector *streams, struct spool *tracks)
{
    const struct union_setup setup = {
        .windows = &work->windows,
        .bins = (size_t)work->options->bins,
        .tracks = tracks,
        .output = {&work->job->outbox, &work->job->warnings},
        .devices = &work->devices,
    };

    vector_sort(streams, compare_streams);
    const struct stream *all = streams->items;
    for (size_t first = 0, end = 0; first < streams->count; first = end) {
        while (end < streams->count && all[end].leader == all[first].leader) {
            end++;
        }
        if (owns(work, all[first].leader)) {
            device_unite(&setup, all + first, end - first);
        }
    }
}

static int compare_gaps(const void *left, const void *right)
{
    const struct device_gap *a = left;
    const struct device_gap *b = right;
    const int orders[] = {THREE_WAY(a->rank, b->rank), THREE_WAY(b->idle, a->idle),
                          THREE_WAY(a->device, b->device), THREE_WAY(a->span.start, b->span.start)};

    return first_difference(orders, COUNT_OF(orders));
}

/* Every owner of a rank's threads gets its gaps. */
static void share_gaps(struct trace_job *work)
{
    struct vector *list = &work->devices.gaps;
    struct interval owned = own_threads(work);
    size_t kept = 0;

    team_gather_all(work->job->team, list);
    vector_sort(list, compare_gaps);

    struct device_gap *gaps = list->items;
    for (size_t i = 0; i < list->count; i++) {
        const struct rank *rank = header_rank(&work->trace.header, gaps[i].rank);
        bool is_own =
            rank->first_thread < owned.end && rank->first_thread + rank->thread_count > owned.start;

        if (is_own &&
            (kept < MOST_GAPS_OF_RANK || gaps[kept - MOST_GAPS_OF_RANK].rank != gaps[i].rank)) {
            gaps[kept++] = gaps[i];
        }
    }
    list->count = kept;
}

static int compare_rows(const void *left, const void *right)
{
    const struct device_row *a = left;
    const struct device_row *b = right;

    return a->rank != b->rank ? THREE_WAY(a->rank, b->rank) : THREE_WAY(a->device, b->device);
}

static void post_rows(struct trace_job *work)
{
    struct vector *list = &work->devices.rows;
    size_t kept = 0;

    team_gather(work->job->team, list);
    if (!team_leads(work->job->team)) {
        return;
    }
    vector_sort(list, compare_rows);
    outbox_add(&work->job->outbox, &devices_table, NO_RANK, list->items, list->count);

    struct device_row *rows = list->items;
    for (size_t i = 0; i < list->count; i++) {
        if (header_rank(&work->trace.header, (uint32_t)rows[i].rank)->application ==
            work->options->application) {
            rows[kept++] = rows[i];
        }
    }
    list->count = kept;
}

bool trace_unite_devices(struct trace_job *work, struct error *error)
{
    if (work->trace.header.roles.count == 0 && !runtime_is_labelled(&work->trace.labels)) {
        return true;
    }
    work->devices = (struct devices){
        .are_used = true,
        .gaps = VECTOR_OF(struct device_gap),
        .rows = VECTOR_OF(struct device_row),
    };
    choose_cpu_threads(work);

    struct spool *tracks = job_create_spool(work->job, TRACKS_DIVISOR);
    struct vector streams = list_streams(work);

    write_tracks(work, &streams, tracks);
    route_tracks(work, &streams, tracks);
    unite_tracks(work, &streams, tracks);
    share_gaps(work);
    post_rows(work);

    bool ok = shard_check(&work->shard, error) && spool_check(tracks, error);
    vector_free(&streams);
    job_destroy_spool(work->job, tracks);
    return team_agree(work->job->team, ok, error);
}
