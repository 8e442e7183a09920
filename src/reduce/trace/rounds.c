#include "reduce/trace/rounds.h"

#include "base/memory.h"
#include "reduce/cost_model.h"

/* A round should be small enough to stay in the cache, yet give each group of threads a segment
 * that is worth its overhead, and a large file no more batches than fit in memory. Workers meet to
 * exchange batches only after many rounds: at every meeting all wait for the slowest.
 */
enum {
    LEAST_ROUND_SIZE = 1 << 20,
    LARGEST_ROUND_SIZE = 1 << 29,
    ROUND_SIZE_PER_WORKER = 1 << 18,
    ROUND_SIZE_PER_GROUP = 1 << 14,
    MOST_ROUNDS = 1 << 12,
    KEPT_LANES_FACTOR = 2,

    MOST_SINGLE_THREADS = 1 << 9, /* with more, parting groups costs less than the cache misses */
    GROUP_COUNT = 1 << 7,
};

#define LAST_SEQUENCE (UINT64_MAX - 1)

static uint64_t largest_round(const struct trace_job *work)
{
    return smaller(work->job->options->memory / ROUND_DIVISOR, LARGEST_ROUND_SIZE);
}

/* How many threads share their lanes: trace/records/lanes.h. */
static uint32_t choose_group_size(const struct trace_job *work)
{
    uint64_t threads = work->trace.header.thread_count;
    uint64_t affordable = largest_round(work) / ROUND_SIZE_PER_GROUP;

    if (threads <= smaller(affordable, MOST_SINGLE_THREADS)) {
        return 1;
    }
    return (uint32_t)smaller(divide_up(threads, smaller(affordable, GROUP_COUNT)), LARGEST_GROUP);
}

static size_t choose_round_size(const struct trace_job *work, uint64_t group_count)
{
    uint64_t workers = (uint64_t)team_size(work->job->team);
    uint64_t wanted = larger(larger(LEAST_ROUND_SIZE, workers * ROUND_SIZE_PER_WORKER),
                             group_count * ROUND_SIZE_PER_GROUP);

    return smaller(larger(wanted, work->shares.total_size / workers / MOST_ROUNDS),
                   largest_round(work));
}

/* Returns the first thread of every group, and prepares the shard for them. */
static struct vector form_groups(struct trace_job *work)
{
    struct job *job = work->job;
    uint32_t size = choose_group_size(work);
    struct vector starts = owners_group_starts(&work->owners, size);

    /* No group spans two owners, so with many workers every thread may be alone after all. */
    if (starts.count < work->trace.header.thread_count) {
        work->split_spool = job_create_spool(job, SPLIT_DIVISOR);
        shard_expect_groups(&work->shard, work->owners.first_threads[team_worker(job->team)],
                            splitter_create(work->split_spool, size, largest_round(work) / 2));
    }
    return starts;
}

struct rounds rounds_make(struct trace_job *work, struct recorder_settings settings)
{
    struct vector group_starts = form_groups(work);

    settings.group_starts = &group_starts;

    struct rounds rounds = {
        .work = work,
        .recorder = recorder_create(&settings),
        .router = router_make(&work->owners),
        .limits = {choose_round_size(work, group_starts.count), UINT64_MAX},
    };
    vector_free(&group_starts);
    return rounds;
}

void rounds_free(struct rounds *rounds)
{
    router_free(&rounds->router);
    recorder_destroy(rounds->recorder);
}

static void *room_in_shard(void *shard, int source, size_t size)
{
    (void)source;
    return spool_extend(((struct shard *)shard)->spool, size);
}

static void sort_round(struct rounds *rounds, uint64_t sequence)
{
    struct trace_job *work = rounds->work;
    struct lanes *lanes = &rounds->recorder->lanes;
    struct vector *own = &rounds->router.outgoing[team_worker(work->job->team)];

    provenance_enter(&work->job->provenance, "sort");
    router_pack(&rounds->router, lanes, sequence);
    lanes_clear(lanes, KEPT_LANES_FACTOR * rounds->limits.size);
    spool_append(work->shard.spool, own->items, own->count);
    own->count = 0;
}

static void exchange_batches(struct rounds *rounds)
{
    struct job *job = rounds->work->job;
    struct span *outgoing = allocate((size_t)team_size(job->team), sizeof *outgoing);

    provenance_enter(&job->provenance, "route");
    for (int owner = 0; owner < team_size(job->team); owner++) {
        const struct vector *batches = &rounds->router.outgoing[owner];
        outgoing[owner] = (struct span){batches->items, batches->count};
    }
    job->provenance.received_bytes +=
        team_exchange(job->team, outgoing, room_in_shard, &rounds->work->shard);
    shard_find_batches(&rounds->work->shard);
    router_clear(&rounds->router);
    free(outgoing);
}

/* Collective. Returns whether any worker has more to read.
 *
 * After a failure, the workers before it in the input read on: one of them may hold an earlier
 * one, and its place may depend on what they hold. A failed scratch file stops them all.
 */
static bool share_progress(struct rounds *rounds, const struct read_progress *progress)
{
    uint64_t failure = progress->status == READ_FAILED ? progress->sequence : UINT64_MAX;
    uint64_t news[] = {spool_has_failed(rounds->work->shard.spool) ? 0 : failure,
                       progress->status != READ_MORE};

    team_combine(rounds->work->job->team, TEAM_MIN, news, COUNT_OF(news));
    rounds->limits.last_wanted = news[0];
    return news[1] == 0;
}

static bool check_shards(const struct rounds *rounds, struct error *error)
{
    return team_agree(rounds->work->job->team, shard_check(&rounds->work->shard, error), error);
}

bool rounds_run(struct rounds *rounds, round_source *source, void *context, struct error *error)
{
    size_t exchange_size =
        smaller(EXCHANGE_SIZE, rounds->work->job->options->memory / ROUND_DIVISOR);
    struct read_progress progress = {0};

    do {
        for (size_t round = 0; round < larger(exchange_size / rounds->limits.size, 1); round++) {
            provenance_enter(&rounds->work->job->provenance, "parse");
            progress = source(context, rounds->recorder, rounds->limits);
            if (rounds->limits.last_wanted == UINT64_MAX) {
                sort_round(rounds, progress.sequence);
            } else {
                lanes_clear(&rounds->recorder->lanes, 0);
            }
        }
        exchange_batches(rounds);
    } while (share_progress(rounds, &progress));
    return check_shards(rounds, error);
}

bool rounds_finish(struct rounds *rounds, struct error *error)
{
    lanes_finish(&rounds->recorder->lanes);
    sort_round(rounds, LAST_SEQUENCE);
    exchange_batches(rounds);
    return check_shards(rounds, error);
}
