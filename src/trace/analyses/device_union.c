#include "trace/analyses/device_union.h"

#include "base/heap.h"
#include "base/memory.h"
#include "tables/gpu_tables.h"
#include "trace/analyses/stream_track.h"

enum {
    MOST_GAPS = 5,
    BUFFERED_EDGES = 128,
};

/* The union over some streams, up to `clock` in analysed time. */
struct tally {
    uint32_t computing; /* streams */
    uint32_t transferring;
    uint64_t clock;
    uint64_t kernel;
    uint64_t transfer;
    uint64_t hidden;
};

struct rank_tally {
    struct tally tally;
    uint32_t rank;
    uint32_t streams;
};

struct track_reader {
    uint64_t offset; /* of what is not yet buffered */
    uint64_t end;
    size_t next;
    size_t count;
    uint32_t work;
    struct rank_tally *owner;
    struct track_edge edges[BUFFERED_EDGES];
};

struct device {
    const struct union_setup *setup;
    int32_t number;
    struct tally tally;

    struct device_bin_row *bins;
    size_t bin;       /* that holds the tally's clock */
    uint64_t bin_end; /* in analysed time */

    uint64_t idle_start;
    uint32_t latest_rank;
    struct device_gap gaps[MOST_GAPS]; /* the longest first; unused ones have no idle time */
};

static void tally_advance(struct tally *tally, uint64_t clock)
{
    uint64_t time = clock - tally->clock;

    tally->kernel += tally->computing > 0 ? time : 0;
    if (tally->transferring > 0) {
        *(tally->computing > 0 ? &tally->hidden : &tally->transfer) += time;
    }
    tally->clock = clock;
}

static void tally_change(struct tally *tally, uint32_t old_work, uint32_t new_work)
{
    tally->computing += (new_work & WORK_KERNEL) != 0;
    tally->computing -= (old_work & WORK_KERNEL) != 0;
    tally->transferring += (new_work & WORK_TRANSFER) != 0;
    tally->transferring -= (old_work & WORK_TRANSFER) != 0;
}

static bool is_idle(const struct tally *tally)
{
    return tally->computing == 0 && tally->transferring == 0;
}

static void begin_bin(struct device *device, size_t bin)
{
    const struct windows *windows = device->setup->windows;
    uint64_t length = windows->hull.end - windows->hull.start;
    uint64_t start = windows->hull.start + share_start(length, bin, device->setup->bins);
    uint64_t end = windows->hull.start + share_start(length, bin + 1, device->setup->bins);

    device->bins[bin] = (struct device_bin_row){device->number, (int64_t)bin, (int64_t)start,
                                                .end_ns = (int64_t)end};
    device->bin = bin;
    device->bin_end = windows_time_before(windows, end);
}

static void advance_within_bin(struct device *device, uint64_t clock)
{
    struct device_bin_row *row = &device->bins[device->bin];
    int64_t *sum = is_idle(&device->tally) ? &row->idle_ns : &row->transfer_ns;

    *(device->tally.computing > 0 ? &row->kernel_ns : sum) +=
        (int64_t)(clock - device->tally.clock);
    tally_advance(&device->tally, clock);
}

static void advance(struct device *device, uint64_t clock)
{
    while (clock >= device->bin_end && device->bin + 1 < device->setup->bins) {
        advance_within_bin(device, device->bin_end);
        begin_bin(device, device->bin + 1);
    }
    advance_within_bin(device, clock);
}

/* Of equal gaps, the earlier stays ahead. */
static void end_gap(struct device *device, uint64_t time)
{
    const struct windows *windows = device->setup->windows;
    struct interval span = {clamp(device->idle_start, windows->hull.start, windows->hull.end),
                            clamp(time, windows->hull.start, windows->hull.end)};
    struct device_gap gap = {device->latest_rank, device->number, span,
                             windows_measure(windows, span.start, span.end)};

    for (size_t place = MOST_GAPS; place > 0 && gap.idle > device->gaps[place - 1].idle; place--) {
        if (place < MOST_GAPS) {
            device->gaps[place] = device->gaps[place - 1];
        }
        device->gaps[place - 1] = gap;
    }
}

static void take_edge(struct device *device, struct track_reader *reader, struct track_edge edge)
{
    uint64_t clock = larger(windows_time_before(device->setup->windows, edge.time),
                            device->tally.clock); /* a failed scratch file gives zeros */

    advance(device, clock);
    tally_advance(&reader->owner->tally, clock);
    device->latest_rank = reader->owner->rank;
    if (is_idle(&device->tally)) {
        end_gap(device, edge.time);
    }
    device->idle_start = edge.time;

    tally_change(&device->tally, reader->work, edge.work);
    tally_change(&reader->owner->tally, reader->work, edge.work);
    reader->work = edge.work;
}

/* Whether it has an edge at `next`. */
static bool refill(struct track_reader *reader, struct spool *spool)
{
    if (reader->next == reader->count && reader->offset < reader->end) {
        size_t size = smaller(reader->end - reader->offset, sizeof reader->edges);

        spool_read(spool, reader->offset, size, reader->edges);
        reader->offset += size;
        reader->count = size / sizeof *reader->edges;
        reader->next = 0;
    }
    return reader->next < reader->count;
}

static void merge_tracks(struct device *device, struct track_reader *readers, size_t count)
{
    struct spool *spool = device->setup->tracks;
    struct vector heap = VECTOR_OF(struct heap_key); /* of a time and a reader */

    for (size_t i = 0; i < count; i++) {
        if (refill(&readers[i], spool)) {
            heap_push(&heap, &(struct heap_key){readers[i].edges[0].time, i});
        }
    }
    while (heap.count > 0) {
        struct heap_key *top = heap.items;
        struct track_reader *reader = &readers[top->minor];

        take_edge(device, reader, reader->edges[reader->next++]);
        if (refill(reader, spool)) {
            top->major = reader->edges[reader->next].time;
            heap_settle_top(&heap);
        } else {
            heap_pop(&heap);
        }
    }
    vector_free(&heap);
    advance(device, device->setup->windows->analysed);
    end_gap(device, device->setup->windows->duration);
}

static void add_results(const struct device *device, const struct rank_tally *ranks, size_t count)
{
    struct devices *devices = device->setup->devices;

    for (size_t i = 0; i < count; i++) {
        struct device_row row = {
            .rank = (int32_t)ranks[i].rank,
            .device = device->number,
            .kernel_ns = (int64_t)ranks[i].tally.kernel,
            .transfer_ns = (int64_t)ranks[i].tally.transfer,
            .hidden_ns = (int64_t)ranks[i].tally.hidden,
            .streams = (int32_t)ranks[i].streams,
            .first_rank = (int32_t)ranks[0].rank,
            .shared_kernel_ns = (int64_t)device->tally.kernel,
            .shared_transfer_ns = (int64_t)device->tally.transfer,
            .shared_hidden_ns = (int64_t)device->tally.hidden,
        };
        vector_append(&devices->rows, &row, 1);
    }
    for (size_t i = 0; i < MOST_GAPS && device->gaps[i].idle > 0; i++) {
        vector_append(&devices->gaps, &device->gaps[i], 1);
    }
}

void device_unite(const struct union_setup *setup, const struct stream *streams, size_t count)
{
    struct track_reader *readers = allocate(count, sizeof *readers);
    struct rank_tally *ranks = allocate(count, sizeof *ranks);
    size_t rank_count = 0;
    struct table timeline = table_make(&device_timeline_table);
    struct device device = {setup, streams[0].device, .latest_rank = streams[0].rank};

    for (size_t i = 0; i < count; i++) {
        rank_count += i == 0 || streams[i].rank != streams[i - 1].rank;
        readers[i].offset = streams[i].offset;
        readers[i].end = streams[i].offset + streams[i].size;
        readers[i].owner = &ranks[rank_count - 1];
        readers[i].owner->rank = streams[i].rank;
        readers[i].owner->streams++;
    }
    vector_resize(&timeline.rows, setup->bins);
    device.bins = timeline.rows.items;
    begin_bin(&device, 0);

    merge_tracks(&device, readers, count);
    add_results(&device, ranks, rank_count);
    output_post(setup->output, &timeline, &(struct place){.rank = streams[0].rank});

    table_free(&timeline);
    free(ranks);
    free(readers);
}
