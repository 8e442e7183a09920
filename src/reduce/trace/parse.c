#include "reduce/trace/parse.h"

#include <inttypes.h>

#include "base/memory.h"
#include "trace/sort/router.h"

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
    EXCHANGE_SIZE = 1 << 25, /* of the input between two meetings */
    KEPT_LANES_FACTOR = 2,

    MOST_SINGLE_THREADS = 1 << 9, /* with more, parting groups costs less than the cache misses */
    GROUP_COUNT = 1 << 7,
};

#define LAST_SEQUENCE (UINT64_MAX - 1)

struct parsing {
    struct trace_job *work;
    struct recorder *recorder;
    struct router router;
    struct round_limits limits;
    struct read_progress progress;
    uint64_t own_size;
};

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
    return (uint32_t)smaller(1 + (threads - 1) / smaller(affordable, GROUP_COUNT), LARGEST_GROUP);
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

    if (size > 1) {
        work->split_spool = job_create_spool(job, SPLIT_DIVISOR);
        shard_expect_groups(&work->shard, work->owners.first_threads[team_worker(job->team)],
                            splitter_create(work->split_spool, size, largest_round(work) / 2));
    }
    return owners_group_starts(&work->owners, size);
}

static struct recorder_settings settings_for(const struct trace_job *work,
                                             const struct vector *group_starts)
{
    const struct trace_options *options = work->options;
    struct recorder_settings settings = {
        .header = &work->trace.header,
        .meanings = &work->trace.meanings,
        .group_starts = group_starts,
        .worker = team_worker(work->job->team),
        .worker_count = team_size(work->job->team),
        .keeps_whole_records = options->keeps_records,
        .replays = !options->skips_replay,
        .replayed_application = (uint32_t)options->application,
    };

    if (options->from_event.is_given) {
        settings.mark_types[settings.mark_type_count++] = options->from_event.type;
    }
    if (options->to_event.is_given) {
        settings.mark_types[settings.mark_type_count++] = options->to_event.type;
    }
    if (options->region_of_interest) {
        settings.mark_types[settings.mark_type_count++] = work->trace.meanings.types[KIND_TRACING];
    }
    return settings;
}

static void *room_in_shard(void *shard, int source, size_t size)
{
    (void)source;
    return spool_extend(((struct shard *)shard)->spool, size);
}

static void parse_round(struct parsing *parsing)
{
    struct trace_job *work = parsing->work;

    provenance_enter(&work->job->provenance, "parse");
    parsing->progress = work->format->read_round(work->reader, parsing->recorder, parsing->limits);
    work->job->provenance.records = parsing->progress.records;
    progress_update(&work->job->progress, parsing->progress.bytes, parsing->own_size);
}

static void sort_round(struct parsing *parsing, uint64_t sequence)
{
    struct trace_job *work = parsing->work;
    struct lanes *lanes = &parsing->recorder->lanes;
    struct vector *own = &parsing->router.outgoing[team_worker(work->job->team)];

    provenance_enter(&work->job->provenance, "sort");
    router_pack(&parsing->router, lanes, sequence);
    lanes_clear(lanes, KEPT_LANES_FACTOR * parsing->limits.size);
    spool_append(work->shard.spool, own->items, own->count);
    own->count = 0;
}

static void exchange_batches(struct parsing *parsing)
{
    struct job *job = parsing->work->job;
    struct span *outgoing = allocate((size_t)team_size(job->team), sizeof *outgoing);

    provenance_enter(&job->provenance, "route");
    for (int owner = 0; owner < team_size(job->team); owner++) {
        const struct vector *batches = &parsing->router.outgoing[owner];
        outgoing[owner] = (struct span){batches->items, batches->count};
    }
    job->provenance.received_bytes +=
        team_exchange(job->team, outgoing, room_in_shard, &parsing->work->shard);
    shard_find_batches(&parsing->work->shard);
    router_clear(&parsing->router);
    free(outgoing);
}

/* Collective. Returns whether any worker has more to read.
 *
 * After a failure, the workers before it in the input read on: one of them may hold an earlier
 * one, and its place may depend on what they hold. A failed scratch file stops them all.
 */
static bool share_progress(struct parsing *parsing)
{
    const struct read_progress *progress = &parsing->progress;
    struct error ignored;
    uint64_t failure = progress->status == READ_FAILED ? progress->sequence : UINT64_MAX;
    uint64_t news[] = {spool_check(parsing->work->shard.spool, &ignored) ? failure : 0,
                       progress->status != READ_MORE};

    team_combine(parsing->work->job->team, TEAM_MIN, news, COUNT_OF(news));
    parsing->limits.last_wanted = news[0];
    return news[1] == 0;
}

static void run_rounds(struct parsing *parsing)
{
    size_t exchange_size =
        smaller(EXCHANGE_SIZE, parsing->work->job->options->memory / ROUND_DIVISOR);

    do {
        for (size_t round = 0; round < larger(exchange_size / parsing->limits.size, 1); round++) {
            parse_round(parsing);
            if (parsing->limits.last_wanted == UINT64_MAX) {
                sort_round(parsing, parsing->progress.sequence);
            } else {
                lanes_clear(&parsing->recorder->lanes, 0);
            }
        }
        exchange_batches(parsing);
    } while (share_progress(parsing));

    lanes_finish(&parsing->recorder->lanes);
    sort_round(parsing, LAST_SEQUENCE);
    exchange_batches(parsing);
}

/* Collective. What any worker's recorder learnt of the trace as a whole. */
static bool pool_findings(struct trace_job *work, const struct recorder *recorder,
                          struct error *error)
{
    struct trace *trace = &work->trace;
    struct team *team = work->job->team;
    const struct vector *sets = &recorder->readings.counter_sets.by_types.entries;

    trace->duration =
        team_combine_one(team, TEAM_MAX, larger(recorder->lanes.latest_time, trace->header.end_ns));
    for (uint32_t mode = MODE_DETAILED; mode <= MODE_BURSTS; mode++) {
        trace->tracing_modes |=
            (uint32_t)team_combine_one(team, TEAM_MAX, recorder->tracing_modes & 1U << mode);
    }
    vector_append(&trace->counter_sets, sets->items, sets->count);
    team_gather_all(team, &trace->counter_sets);
    counter_sets_pool(&trace->counter_sets);

    return trace->duration <= (uint64_t)INT64_MAX / trace->header.widest_rank ||
           FAIL(error,
                "%s: lasts %" PRIu64 " ns, which is too long: the time of a rank's threads "
                "together must stay under 2^63 ns",
                work->path, trace->duration);
}

bool trace_parse(struct trace_job *work, struct error *error)
{
    struct vector group_starts = form_groups(work);
    struct recorder_settings settings = settings_for(work, &group_starts);
    struct parsing parsing = {
        .work = work,
        .recorder = recorder_create(&settings),
        .router = router_make(&work->owners),
        .limits = {choose_round_size(work, group_starts.count), UINT64_MAX},
        .own_size = trace_job_own_size(work),
    };

    progress_begin(&work->job->progress, "reading", work->shares.total_size);
    run_rounds(&parsing);

    bool ok = team_agree(work->job->team, spool_check(work->shard.spool, error), error) &&
              work->format->finish(work->reader, &work->trace, error) &&
              pool_findings(work, parsing.recorder, error);
    vector_free(&group_starts);
    router_free(&parsing.router);
    recorder_destroy(parsing.recorder);
    work->format->destroy(work->reader);
    work->reader = NULL;
    return ok;
}
