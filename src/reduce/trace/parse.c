#include <inttypes.h>

#include "base/memory.h"
#include "reduce/trace/feed.h"
#include "trace/records/events.h"
#include "trace/sort/router.h"

/* A round should be small enough to stay in the cache, yet give each thread a segment that is worth
 * its overhead, and a large file no more runs than fit in memory. Workers meet to exchange runs
 * only after many rounds: at every meeting all wait for the slowest.
 */
enum {
    LEAST_ROUND_SIZE = 1 << 20,
    LARGEST_ROUND_SIZE = 1 << 29,
    ROUND_SIZE_PER_WORKER = 1 << 18,
    ROUND_SIZE_PER_THREAD = 1 << 14,
    MOST_ROUNDS = 1 << 12,
    EXCHANGE_SIZE = 1 << 25, /* of the text between two meetings */
    KEPT_LANES_FACTOR = 2,
};

struct parsing {
    struct trace_job *trace;
    struct parser *parser;
    struct feed feed;
    struct router router;
    struct vector stretches; /* of struct line_place: the last line of each */
};

static size_t choose_round_size(const struct trace_job *trace)
{
    uint64_t workers = (uint64_t)team_size(trace->job->team);
    uint64_t wanted = larger(larger(LEAST_ROUND_SIZE, workers * ROUND_SIZE_PER_WORKER),
                             (uint64_t)trace->header.thread_count * ROUND_SIZE_PER_THREAD);

    return smaller(larger(wanted, trace->file_size / workers / MOST_ROUNDS),
                   smaller(trace->job->options->memory / ROUND_DIVISOR, LARGEST_ROUND_SIZE));
}

static struct recorder_settings settings_for(const struct trace_job *trace)
{
    const struct trace_options *options = trace->options;
    struct recorder_settings settings = {
        .header = &trace->header,
        .worker = team_worker(trace->job->team),
        .worker_count = team_size(trace->job->team),
        .keeps_whole_records = options->keeps_records,
        .goes_on_after_bad_lines = options->skips_bad_lines,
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
        settings.mark_types[settings.mark_type_count++] = EVENT_TRACING;
    }
    return settings;
}

static void *room_in_shard(void *shard, int source, size_t size)
{
    (void)source;
    return spool_extend(((struct shard *)shard)->spool, size);
}

static void sort_round(struct parsing *parsing)
{
    struct trace_job *trace = parsing->trace;
    struct lanes *lanes = &parsing->parser->recorder.lanes;
    struct vector *own = &parsing->router.outgoing[team_worker(trace->job->team)];

    provenance_enter(&trace->job->provenance, "sort");
    lanes_finish_round(lanes);
    router_pack(&parsing->router, lanes, parsing->parser->place.sequence);
    lanes_clear(lanes, KEPT_LANES_FACTOR * parsing->feed.round_size);
    spool_append(trace->shard.spool, own->items, own->count);
    own->count = 0;
}

static void exchange_runs(struct parsing *parsing)
{
    struct job *job = parsing->trace->job;
    struct span *runs = allocate((size_t)team_size(job->team), sizeof *runs);

    provenance_enter(&job->provenance, "route");
    for (int owner = 0; owner < team_size(job->team); owner++) {
        const struct vector *run = &parsing->router.outgoing[owner];
        runs[owner] = (struct span){run->items, run->count};
    }
    team_exchange(job->team, runs, room_in_shard, &parsing->trace->shard);
    shard_find_runs(&parsing->trace->shard);
    router_clear(&parsing->router);
    free(runs);
}

static void parse_round(struct parsing *parsing, uint64_t last_wanted)
{
    struct trace_job *trace = parsing->trace;
    struct line_place before = parsing->parser->place;

    provenance_enter(&trace->job->provenance, "parse");
    feed_round(&parsing->feed, parsing->parser, last_wanted);

    struct line_place after = parsing->parser->place;
    if (after.line > 0 && (after.sequence != before.sequence || before.line == 0)) {
        vector_append(&parsing->stretches, &after, 1);
        trace->job->provenance.records += after.line;
    }
    progress_update(&trace->job->progress, feed_bytes_read(&parsing->feed),
                    trace->range.end - trace->range.begin);
}

/* After a failure, the workers before it in the file read on: one of them may hold an earlier
 * one, and its line number needs all their lines.
 */
static void run_rounds(struct parsing *parsing)
{
    struct feed *feed = &parsing->feed;
    size_t exchange_size =
        smaller(EXCHANGE_SIZE, parsing->trace->job->options->memory / ROUND_DIVISOR);
    uint64_t first_failure = UINT64_MAX;

    for (bool all_ended = false; !all_ended;) {
        for (size_t round = 0; round < larger(exchange_size / feed->round_size, 1); round++) {
            parse_round(parsing, first_failure);
            if (first_failure == UINT64_MAX) {
                sort_round(parsing);
            } else {
                lanes_clear(&parsing->parser->recorder.lanes, 0);
            }
        }
        exchange_runs(parsing);
        if (feed->status < FEED_BAD_LINE &&
            !spool_check(parsing->trace->shard.spool, &feed->error)) {
            feed->status = FEED_UNREADABLE;
        }

        uint64_t news[] = {feed->status >= FEED_BAD_LINE ? feed->error.order : UINT64_MAX,
                           feed->status != FEED_MORE};
        team_combine(parsing->trace->job->team, TEAM_MIN, news, COUNT_OF(news));
        first_failure = news[0];
        all_ended = news[1] != 0;
    }
}

/* Collective. The number in the file of the earliest of the workers' places. A worker with no
 * place passes NULL.
 */
static uint64_t earliest_line(const struct parsing *parsing, const struct line_place *place)
{
    struct team *team = parsing->trace->job->team;
    uint64_t sequence =
        team_combine_one(team, TEAM_MIN, place != NULL ? place->sequence : UINT64_MAX);
    uint64_t lines = place != NULL && place->sequence == sequence ? place->line : 0;

    for (size_t i = 0; i < parsing->stretches.count; i++) {
        const struct line_place *last = vector_at(&parsing->stretches, i);
        lines += last->sequence < sequence ? last->line : 0;
    }
    return team_combine_one(team, TEAM_SUM, lines);
}

static bool agree_on_outcome(struct parsing *parsing, struct error *error)
{
    const struct feed *feed = &parsing->feed;
    bool has_bad_line = feed->status == FEED_BAD_LINE;
    uint64_t line = earliest_line(parsing, has_bad_line ? &parsing->parser->place : NULL);

    *error = feed->error;
    if (has_bad_line) {
        error_set(error, "%s:%" PRIu64 ": %s", parsing->trace->path, line, feed->error.text);
        error->order = feed->error.order;
    }
    return team_agree(parsing->trace->job->team, feed->status == FEED_ENDED, error);
}

static void warn_of_oddities(struct parsing *parsing)
{
    static const struct {
        const char *kind;
        const char *message;
    } texts[ODDITY_COUNT] = {
        [ODDITY_BAD_LINE] = {"bad_line", "a damaged line was skipped"},
        [ODDITY_BACKWARD_STATE] = {"backward_state",
                                   "a state that ends before it begins was dropped"},
        [ODDITY_OPEN_STATE] = {"unfinished_state",
                               "a state with the end -1 lasts until the trace ends"},
        [ODDITY_TASK_LINK] = {"task_link", "the record of an OpenMP task's creation is not counted "
                                           "as a message"},
        [ODDITY_OBSOLETE_RECORD] = {"obsolete_record", "a record of kind 4 was passed over"},
        [ODDITY_NO_LINE_END] = {"no_line_end", "the last line has no line end, so its last number "
                                               "may be cut"},
        [ODDITY_SECOND_HEADER] = {"second_header",
                                  "a second header was passed over, and the records "
                                  "after it were read as part of the same run"},
    };
    struct trace_job *trace = parsing->trace;

    for (size_t oddity = 0; oddity < ODDITY_COUNT; oddity++) {
        const struct oddity_tally *tally = &parsing->parser->oddities[oddity];
        uint64_t line = earliest_line(parsing, tally->count > 0 ? &tally->first : NULL);
        char *place = format_text("%s:%" PRIu64, trace->path, line);

        warnings_add(
            &trace->job->warnings,
            (struct warning){texts[oddity].kind, texts[oddity].message, place, line, tally->count});
        free(place);
    }
}

/* Collective. What any worker learnt of the trace as a whole. */
static bool pool_findings(struct parsing *parsing, struct error *error)
{
    struct trace_job *trace = parsing->trace;
    struct team *team = trace->job->team;
    const struct recorder *recorder = &parsing->parser->recorder;
    const struct vector *sets = &recorder->counter_sets.by_types.entries;

    trace->duration =
        team_combine_one(team, TEAM_MAX, larger(recorder->lanes.latest_time, trace->header.end_ns));
    for (uint32_t mode = MODE_DETAILED; mode <= MODE_BURSTS; mode++) {
        trace->tracing_modes |=
            (uint32_t)team_combine_one(team, TEAM_MAX, recorder->tracing_modes & 1U << mode);
    }
    vector_append(&trace->counter_sets, sets->items, sets->count);
    team_gather_all(team, &trace->counter_sets);
    counter_sets_pool(&trace->counter_sets);

    team_gather(team, &parsing->parser->notes);
    if (team_leads(team)) {
        trace->notes = notes_unpack(&parsing->parser->notes);
    }
    return trace->duration <= (uint64_t)INT64_MAX / trace->header.widest_rank ||
           FAIL(error,
                "%s: lasts %" PRIu64 " ns, which is too long: the time of a rank's threads "
                "together must stay under 2^63 ns",
                trace->path, trace->duration);
}

bool trace_parse(struct trace_job *trace, struct error *error)
{
    struct recorder_settings settings = settings_for(trace);
    struct parsing parsing = {
        .trace = trace,
        .parser = parser_create(&settings),
        .router = router_make(&trace->owners),
        .stretches = VECTOR_OF(struct line_place),
    };

    progress_begin(&trace->job->progress, "reading", trace->file_size);
    feed_open(&parsing.feed, trace, choose_round_size(trace));
    run_rounds(&parsing);

    bool ok = agree_on_outcome(&parsing, error) && pool_findings(&parsing, error);
    if (ok) {
        warn_of_oddities(&parsing);
    }
    vector_free(&parsing.stretches);
    router_free(&parsing.router);
    feed_close(&parsing.feed);
    parser_destroy(parsing.parser);
    return ok;
}
