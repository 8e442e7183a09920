#include "reduce/trace/replay.h"

#include "base/memory.h"
#include "trace/analyses/totals.h"
#include "trace/records/events.h"

enum {
    PIECE_SIZE = 1 << 19
};

static void send_steps(struct team *team, const struct step_streams *steps)
{
    struct vector piece = VECTOR_OF(char);
    uint64_t size = spool_size(steps->spool);

    team_receive(team, 0, &piece); /* worker 0 asks when it is ready */
    team_send(team, 0, steps->streams.items, steps->streams.count * steps->streams.item_size);
    for (uint64_t done = 0; done < size; done += PIECE_SIZE) {
        size_t count = smaller(size - done, PIECE_SIZE);
        team_send(team, 0, spool_view(steps->spool, done, count, &piece), count);
    }
    vector_free(&piece);
}

static void receive_steps(struct team *team, int worker, struct step_streams *steps)
{
    struct vector piece = VECTOR_OF(char);
    size_t first_stream = steps->streams.count;
    uint64_t offset = spool_size(steps->spool);
    uint64_t end = offset;

    team_send(team, worker, NULL, 0);
    team_receive(team, worker, &steps->streams);
    for (size_t i = first_stream; i < steps->streams.count; i++) {
        struct step_stream *stream = vector_at(&steps->streams, i);
        stream->steps.offset += offset;
        end += stream->steps.size;
    }
    while (spool_size(steps->spool) < end) {
        piece.count = 0;
        team_receive(team, worker, &piece);
        spool_append(steps->spool, piece.items, piece.count);
    }
    vector_free(&piece);
}

/* Collective. Returns whether the dropped messages are few enough to be kept. */
static bool gather_steps(struct team *team, struct step_streams *steps)
{
    uint64_t facts[] = {steps->has_calls, steps->has_calls_on_other_threads, steps->dropped.count};

    team_combine(team, TEAM_SUM, facts, COUNT_OF(facts));
    steps->has_calls = facts[0] > 0;
    steps->has_calls_on_other_threads = facts[1] > 0;

    /* Without calls, every message is dropped and there is no step to ask about any. */
    bool fits = facts[2] <= steps->most_dropped;
    steps->dropped.count = fits ? steps->dropped.count : 0;
    team_gather(team, &steps->dropped);
    vector_sort(&steps->dropped, compare_leading_words);

    if (!team_leads(team)) {
        send_steps(team, steps);
    }
    for (int worker = 1; team_leads(team) && worker < team_size(team); worker++) {
        receive_steps(team, worker, steps);
    }
    return fits || !steps->has_calls;
}

static bool check_replayable(const struct trace_job *work, bool knows_dropped, struct error *reason)
{
    if (work->trace.tracing_modes & 1U << MODE_BURSTS) {
        return FAIL(reason, "in burst mode the trace does not hold the MPI calls");
    }
    if (work->steps.has_calls_on_other_threads) {
        return FAIL(reason, "threads other than a rank's first communicate with MPI");
    }
    return knows_dropped || FAIL(reason, "more messages lie outside MPI calls than --memory holds");
}

static void warn_of_dropped(struct trace_job *work)
{
    const uint64_t *dropped = work->steps.dropped.items;
    uint64_t distinct = 0;

    for (size_t i = 0; work->steps.has_calls && i < work->steps.dropped.count; i++) {
        distinct += i == 0 || dropped[i] != dropped[i - 1];
    }
    warnings_add(&work->job->warnings,
                 (struct warning){"message_outside_call",
                                  "a message with an end outside any MPI call is not replayed",
                                  work->path, 0, distinct});
}

static void add_waits(struct waits *waits, const struct waits *more)
{
    struct vector bytes = VECTOR_OF(char);

    waits_pack(more, &bytes);

    struct unpacker unpacker = unpacker_of(&bytes);
    waits_merge(waits, &unpacker);
    vector_free(&bytes);
}

static void replay_all(struct trace_job *work, bool knows_dropped)
{
    struct replay_inputs inputs = {
        .trace = &work->trace,
        .windows = &work->windows,
        .application = (uint32_t)work->options->application,
        .streams = &work->steps,
        .budget = work->job->options->memory / REPLAY_DIVISOR,
    };
    struct waits collective_waits = waits_make();
    struct error reason;

    work->has_ideal = check_replayable(work, knows_dropped, &reason) &&
                      replay(&inputs, &work->ideal, &collective_waits, &reason);
    if (work->has_ideal) {
        warn_of_dropped(work);
        add_waits(&work->steps.message_waits, &collective_waits);
    } else {
        char *message = format_text("the ideal-network replay cannot finish, so serialisation, "
                                    "transfer and the waits in collectives are unknown: %s",
                                    reason.text);
        trace_job_warn(work, "replay_unfinished", message);
        free(message);
    }
    waits_post(&work->steps.message_waits, &work->trace.labels, &work->job->outbox);
    waits_free(&collective_waits);
}

bool trace_replay(struct trace_job *work, struct error *error)
{
    struct team *team = work->job->team;

    if (work->options->skips_replay) {
        return true;
    }
    provenance_enter(&work->job->provenance, "replay");

    bool knows_dropped = gather_steps(team, &work->steps);
    if (!team_agree(team, spool_check(work->steps.spool, error), error)) {
        return false;
    }
    if (team_leads(team)) {
        replay_all(work, knows_dropped);
    }
    return team_agree(team, spool_check(work->steps.spool, error), error);
}
