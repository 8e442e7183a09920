#include "reduce/trace/parse.h"

#include <inttypes.h>

#include "reduce/trace/rounds.h"
#include "trace/sort/matcher.h"

enum {
    MATCHER_DIVISOR = 16,
    HALF_SIZE = 64, /* of the records that half a message gives, by which a round is measured */
};

struct input_rounds {
    struct trace_job *work;
    uint64_t own_size;
};

struct matching {
    struct matcher matcher;
    struct read_progress progress;
};

static struct recorder_settings settings_for(const struct trace_job *work)
{
    const struct trace_options *options = work->options;
    struct recorder_settings settings = {
        .header = &work->trace.header,
        .meanings = &work->trace.meanings,
        .labels = &work->trace.labels,
        .by_event = work->by_event,
        .worker = team_worker(work->job->team),
        .worker_count = team_size(work->job->team),
        .keeps_whole_records = options->keeps_records,
        .replays = !options->skips_replay,
        .replayed_application = (uint32_t)options->application,
        .filter = work->filter,
    };

    if (work->from_event.is_given) {
        settings.mark_types[settings.mark_type_count++] = work->from_event.type;
    }
    if (work->to_event.is_given) {
        settings.mark_types[settings.mark_type_count++] = work->to_event.type;
    }
    if (options->window.region_of_interest) {
        settings.mark_types[settings.mark_type_count++] = work->trace.meanings.types[KIND_TRACING];
    }
    return settings;
}

static struct read_progress read_round(void *context, struct recorder *recorder,
                                       struct round_limits limits)
{
    const struct input_rounds *reading = context;
    struct trace_job *work = reading->work;
    struct read_progress progress = work->format->read_round(work->reader, recorder, limits);

    if (work->filter != NULL) {
        work->filter->end_round(recorder);
    }
    work->job->provenance.records = progress.records;
    progress_update(&work->job->progress, progress.bytes, reading->own_size);
    return progress;
}

static bool read_input(struct trace_job *work, struct rounds *rounds, struct error *error)
{
    struct input_rounds reading = {work, trace_job_own_size(work)};

    progress_begin(&work->job->progress, work->format->first_pass != NULL ? "sorting" : "reading",
                   work->shares.total_size);

    bool ok = rounds_run(rounds, read_round, &reading, error) &&
              work->format->finish(work->reader, &work->trace, error);
    if (ok && work->format->add_loops != NULL && team_leads(work->job->team)) {
        work->format->add_loops(work->reader, &work->phases);
    }
    trace_job_drop_reader(work);
    return ok;
}

static struct read_progress match_round(void *context, struct recorder *recorder,
                                        struct round_limits limits)
{
    struct matching *matching = context;
    bool has_more = matcher_match(&matching->matcher, recorder, limits.size / HALF_SIZE);

    matching->progress.status = has_more ? READ_MORE : READ_ENDED;
    matching->progress.sequence++;
    return matching->progress;
}

/* The messages that the receivers' owners find go to their senders' owners in further rounds. */
static bool match_halves(struct trace_job *work, struct rounds *rounds, struct error *error)
{
    struct job *job = work->job;
    const uint32_t *owned = work->owners.first_threads + team_worker(job->team);
    struct spool *waiting = job_create_spool(job, MATCHER_DIVISOR);
    struct matching matching = {
        .matcher = matcher_make(&work->shard, owned[0], owned[1], waiting, &job->warnings,
                                job->options->memory / CURSOR_DIVISOR),
        .progress.sequence = first_sequence_of(job->team),
    };
    bool ok = rounds_run(rounds, match_round, &matching, error) &&
              team_agree(job->team, spool_check(waiting, error), error);

    matcher_free(&matching.matcher);
    job_destroy_spool(job, waiting);
    return ok;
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
    uint64_t seen[] = {recorder->tracing_modes, recorder->readings.types.omissions};
    team_combine(team, TEAM_OR, seen, COUNT_OF(seen));
    trace->tracing_modes = (uint32_t)seen[0];
    trace->omissions = (uint32_t)seen[1];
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
    struct rounds rounds = rounds_make(work, settings_for(work));
    bool ok = read_input(work, &rounds, error) &&
              (!work->format->records_halves || match_halves(work, &rounds, error)) &&
              rounds_finish(&rounds, error) && pool_findings(work, rounds.recorder, error);

    rounds_free(&rounds);
    return ok;
}
