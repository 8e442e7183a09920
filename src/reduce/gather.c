#include "reduce/gather.h"

#include "base/integers.h"
#include "base/map.h"
#include "base/memory.h"

enum {
    WINDOW_RANKS = 1024,
    BATCH_SIZE = 1 << 18, /* small chunks travel together, until they make this much */

    /* For the progress: creating a dataset takes about as long as writing this many bytes. */
    DATASET_WORK = 32 << 10,
};

/* Stands for the next rank of a worker that has none left. */
#define PAST_ALL_RANKS INT64_MAX

struct dataset_key {
    uint32_t table;
    int32_t rank;
};

struct dataset_entry {
    struct dataset_key key;
    struct dataset dataset;
};

/* The chunks of a worker's outbox, by their places, that belong to the current window. */
struct window {
    size_t first;
    size_t end;
};

/* Worker 0's side of the gather. */
struct gathering {
    struct job *job;
    struct writer *writer;
    struct flat_writer *flat;
    struct vector next_ranks; /* of int64_t: each worker's lowest that is not yet written */
    struct window own;
    struct map datasets; /* of the current window */
    struct vector received;
    struct vector restored;
    uint64_t total_work;
    uint64_t work_done;
};

static int compare_chunks(const void *left, const void *right)
{
    const struct row_chunk *a = left;
    const struct row_chunk *b = right;

    return a->rank != b->rank ? THREE_WAY(a->rank, b->rank) : THREE_WAY(a->offset, b->offset);
}

static int64_t rank_at(const struct outbox *outbox, size_t place)
{
    const struct row_chunk *chunks = outbox->chunks.items;

    return place < outbox->chunks.count ? chunks[place].rank : PAST_ALL_RANKS;
}

static void advance(struct window *window, const struct outbox *outbox, int64_t end_rank)
{
    window->first = window->end;
    while (rank_at(outbox, window->end) < end_rank) {
        window->end++;
    }
}

static uint64_t work_of(const struct job *job, const struct row_chunk *chunk)
{
    bool makes_dataset = chunk->rank != NO_RANK && job->options->layout == LAYOUT_GROUPS;

    return chunk->size + (makes_dataset ? DATASET_WORK : 0);
}

/* A batch is a series of chunks, each followed by its bytes. An empty batch is the last. */
static void send_batches(struct job *job, struct window window)
{
    struct vector batch = VECTOR_OF(char);

    for (size_t i = window.first; i < window.end; i++) {
        const struct row_chunk *chunk = vector_at(&job->outbox.chunks, i);

        vector_append(&batch, chunk, sizeof *chunk);
        spool_read(job->outbox.spool, chunk->offset, chunk->size,
                   vector_extend(&batch, chunk->size));
        if (batch.count >= BATCH_SIZE || i + 1 == window.end) {
            team_send(job->team, 0, batch.items, batch.count);
            batch.count = 0;
        }
    }
    team_send(job->team, 0, NULL, 0);
    vector_free(&batch);
}

/* Sending before worker 0 asks would pile every worker's small messages up in its memory. */
static int64_t await_request(struct team *team)
{
    struct vector request = VECTOR_OF(int64_t);

    team_receive(team, 0, &request);
    int64_t end_rank = *(const int64_t *)request.items;
    vector_free(&request);
    return end_rank;
}

static void send_windows(struct job *job)
{
    const struct outbox *outbox = &job->outbox;

    for (struct window window = {0}; window.end < outbox->chunks.count;) {
        advance(&window, outbox, await_request(job->team));

        /* With the chunk after the window, which tells worker 0 when to ask again. */
        size_t count = smaller(window.end + 1, outbox->chunks.count) - window.first;
        team_send(job->team, 0, vector_at(&outbox->chunks, window.first),
                  count * sizeof(struct row_chunk));

        await_request(job->team);
        send_batches(job, window);
    }
}

static struct dataset *dataset_of(struct gathering *gathering, const struct row_chunk *chunk)
{
    struct dataset_key key = {chunk->table, chunk->rank};
    struct dataset_entry *entry = MAP_ENTER(&gathering->datasets, &key);

    entry->dataset.spec = outbox_spec(&gathering->job->outbox, chunk);
    entry->dataset.rank = chunk->rank;
    return &entry->dataset;
}

static void count_chunk(struct dataset *dataset, const struct row_chunk *chunk)
{
    dataset->row_count += chunk->row_count;
    row_chunk_widen(chunk, dataset->spec, dataset->text_widths);
}

/* Adds a worker's chunks of the window to the datasets' sizes. Returns its next rank. */
static int64_t count_chunks_of(struct gathering *gathering, int worker, int64_t end_rank)
{
    struct job *job = gathering->job;
    struct vector listed = VECTOR_OF(struct row_chunk);
    const struct vector *chunks = &listed;
    int64_t next_rank = PAST_ALL_RANKS;
    size_t first = 0;

    if (worker == 0) {
        advance(&gathering->own, &job->outbox, end_rank);
        chunks = &job->outbox.chunks;
        first = gathering->own.first;
    } else {
        team_send(job->team, worker, &end_rank, sizeof end_rank);
        team_receive(job->team, worker, &listed);
    }
    for (size_t i = first; i < chunks->count && next_rank == PAST_ALL_RANKS; i++) {
        const struct row_chunk *chunk = vector_at(chunks, i);
        if (chunk->rank < end_rank) {
            count_chunk(dataset_of(gathering, chunk), chunk);
        } else {
            next_rank = chunk->rank;
        }
    }
    vector_free(&listed);
    return next_rank;
}

static int compare_dataset_ranks(const void *left, const void *right)
{
    const struct dataset_key *a = left;
    const struct dataset_key *b = right;

    return a->rank != b->rank ? THREE_WAY(a->rank, b->rank) : THREE_WAY(a->table, b->table);
}

static void place_flat_parts(struct gathering *gathering)
{
    map_sort(&gathering->datasets, compare_dataset_ranks);
    for (size_t i = 0; i < gathering->datasets.entries.count; i++) {
        struct dataset_entry *entry = vector_at(&gathering->datasets.entries, i);
        if (entry->dataset.spec->is_per_rank) {
            flat_writer_place(gathering->flat, &entry->dataset);
        }
    }
}

static void write_chunk(struct gathering *gathering, const struct row_chunk *chunk, void *bytes)
{
    struct dataset *dataset = dataset_of(gathering, chunk);
    const void *rows = row_chunk_unpack(chunk, dataset->spec, bytes, &gathering->restored);

    if (gathering->flat != NULL && dataset->spec->is_per_rank) {
        flat_writer_append(gathering->flat, dataset, rows, chunk->row_count);
    } else {
        writer_append(gathering->writer, dataset, rows, chunk->row_count);
    }
    gathering->work_done += work_of(gathering->job, chunk);
    progress_update(&gathering->job->progress, gathering->work_done, gathering->total_work);
}

static void write_own_chunks(struct gathering *gathering)
{
    const struct outbox *outbox = &gathering->job->outbox;

    for (size_t i = gathering->own.first; i < gathering->own.end; i++) {
        const struct row_chunk *chunk = vector_at(&outbox->chunks, i);
        write_chunk(gathering, chunk,
                    spool_view(outbox->spool, chunk->offset, chunk->size, &gathering->received));
    }
}

static void write_chunks_of(struct gathering *gathering, int worker, int64_t end_rank)
{
    struct team *team = gathering->job->team;
    struct vector *batch = &gathering->received;

    team_send(team, worker, &end_rank, sizeof end_rank);
    do {
        batch->count = 0;
        team_receive(team, worker, batch);
        for (size_t at = 0; at < batch->count;) {
            const struct row_chunk *chunk = vector_at(batch, at);
            write_chunk(gathering, chunk, vector_at(batch, at + sizeof *chunk));
            at += sizeof *chunk + chunk->size;
        }
    } while (batch->count > 0);
}

/* Writes all rows of the ranks below `end_rank` that are still in an outbox. */
static void write_window(struct gathering *gathering, int64_t end_rank)
{
    int64_t *next_ranks = gathering->next_ranks.items;
    struct vector holders = VECTOR_OF(int);

    for (int worker = 0; worker < team_size(gathering->job->team); worker++) {
        if (next_ranks[worker] < end_rank) {
            next_ranks[worker] = count_chunks_of(gathering, worker, end_rank);
            vector_append(&holders, &worker, 1);
        }
    }
    if (gathering->flat != NULL) {
        place_flat_parts(gathering);
    }
    for (size_t i = 0; i < holders.count; i++) {
        int worker = *(const int *)vector_at(&holders, i);
        if (worker == 0) {
            write_own_chunks(gathering);
        } else {
            write_chunks_of(gathering, worker, end_rank);
        }
    }
    map_free(&gathering->datasets);
    vector_free(&holders);
}

static int64_t lowest_next_rank(const struct gathering *gathering)
{
    const int64_t *next_ranks = gathering->next_ranks.items;
    int64_t lowest = PAST_ALL_RANKS;

    for (size_t i = 0; i < gathering->next_ranks.count; i++) {
        lowest = next_ranks[i] < lowest ? next_ranks[i] : lowest;
    }
    return lowest;
}

/* The root's tables come first, since NO_RANK is below every rank. */
static void write_windows(struct gathering *gathering)
{
    for (int64_t rank = lowest_next_rank(gathering); rank != PAST_ALL_RANKS;
         rank = lowest_next_rank(gathering)) {
        write_window(gathering, rank + WINDOW_RANKS);
    }
}

/* Collective. Tells the flat writer the size of each table over all ranks. */
static void declare_flat_tables(struct job *job, struct flat_writer *flat)
{
    const struct outbox *outbox = &job->outbox;
    size_t count = outbox->specs.count;
    struct dataset *wholes = allocate(count, sizeof *wholes);
    uint64_t *row_counts = allocate(count, sizeof *row_counts);
    uint64_t *widths = allocate(count * MOST_COLUMNS, sizeof *widths);

    for (size_t i = 0; i < outbox->chunks.count; i++) {
        const struct row_chunk *chunk = vector_at(&outbox->chunks, i);
        row_counts[chunk->table] += chunk->row_count;
        row_chunk_widen(chunk, outbox_spec(outbox, chunk), wholes[chunk->table].text_widths);
    }
    for (size_t i = 0; i < count * MOST_COLUMNS; i++) {
        widths[i] = wholes[i / MOST_COLUMNS].text_widths[i % MOST_COLUMNS];
    }
    team_combine(job->team, TEAM_SUM, row_counts, count);
    team_combine(job->team, TEAM_MAX, widths, count * MOST_COLUMNS);

    for (size_t table = 0; flat != NULL && table < count; table++) {
        struct dataset *whole = &wholes[table];

        whole->spec = *(const struct table_spec **)vector_at(&outbox->specs, table);
        whole->row_count = row_counts[table];
        for (size_t column = 0; column < MOST_COLUMNS; column++) {
            whole->text_widths[column] = (uint8_t)widths[table * MOST_COLUMNS + column];
        }
        if (whole->spec->is_per_rank && whole->row_count > 0) {
            flat_writer_declare(flat, whole);
        }
    }
    free(widths);
    free(row_counts);
    free(wholes);
}

/* Collective. */
static uint64_t count_work(struct job *job)
{
    uint64_t work = 0;

    for (size_t i = 0; i < job->outbox.chunks.count; i++) {
        work += work_of(job, vector_at(&job->outbox.chunks, i));
    }
    return team_combine_one(job->team, TEAM_SUM, work);
}

bool gather(struct job *job, struct writer *writer, struct flat_writer *flat, struct error *error)
{
    struct gathering gathering = {
        .job = job,
        .writer = writer,
        .flat = flat,
        .next_ranks = VECTOR_OF(int64_t),
        .datasets = MAP_OF(struct dataset_entry, struct dataset_key),
        .received = VECTOR_OF(char),
        .restored = VECTOR_OF(char),
        .total_work = count_work(job),
    };

    if (job->options->layout == LAYOUT_FLAT) {
        declare_flat_tables(job, flat);
    }
    vector_sort(&job->outbox.chunks, compare_chunks);
    *(int64_t *)vector_push(&gathering.next_ranks) = rank_at(&job->outbox, 0);
    team_gather(job->team, &gathering.next_ranks);

    if (team_leads(job->team)) {
        write_windows(&gathering);
    } else {
        send_windows(job);
    }
    vector_free(&gathering.next_ranks);
    vector_free(&gathering.received);
    vector_free(&gathering.restored);

    bool ok = team_agree(job->team, spool_check(job->outbox.spool, error), error);
    job->provenance.spilled_bytes += spool_spilled_size(job->outbox.spool);
    outbox_clear(&job->outbox);
    return ok;
}
