#include "reduce/trace/ideal.h"

#include "base/memory.h"
#include "reduce/trace/notice_router.h"

enum {
    PARTS_OF_A_WORKER = 512, /* enough to fill a round, and few enough to stay in the cache */
    PART_MEMORY = 16 << 10,  /* of --memory, for each of those */

    MOST_ROUND_STEPS = 1 << 15, /* others may be waiting for what these give */
    LEAST_ROUND_STEPS = 128,    /* of each worker on average: they take as long as a meeting */
    FREE_ROUNDS = 64,
    CREDIT_DIVISOR = 8, /* so large a share of all steps counts as played from the start */

    THINNING = 4, /* of so many workers, one takes over when rounds are not worth it */
    PIECE_SIZE = 1 << 19,
};

enum outcome {
    FINISHED,
    STUCK,
    TOO_MANY_ROUNDS,
};

struct attempt {
    struct trace_job *work;
    struct script *script;
    struct rank_groups *groups;
    uint32_t *workers;

    int stride; /* every so many workers, one plays */
    uint64_t stretch_count;
    uint64_t step_count; /* of all ranks */
};

uint64_t trace_most_stretches(const struct trace_job *work)
{
    uint32_t application = (uint32_t)work->options->application;
    uint64_t ranks = larger(header_application(&work->trace.header, application)->rank_count, 1);
    uint64_t workers = smaller((uint64_t)team_size(work->job->team), ranks);
    uint64_t parts = smaller(PARTS_OF_A_WORKER, work->job->options->memory / PART_MEMORY);

    return workers > 1 ? larger(parts * workers / ranks, 1) : 1;
}

/* In a round each worker plays as far as it can, and then they exchange the times that cross.
 * Returns false if the rounds give too little.
 */
static bool play_rounds(const struct attempt *attempt, struct team *team, struct replay *replay)
{
    struct provenance *provenance = &attempt->work->job->provenance;
    struct notice_router router =
        notice_router_make(team, attempt->workers, &provenance->received_bytes);
    uint64_t size = (uint64_t)team_size(team);
    uint64_t played = attempt->step_count / CREDIT_DIVISOR;
    bool is_over = false;

    /* One signal may have to pass through every worker. */
    for (uint64_t round = 0;
         !is_over && round < FREE_ROUNDS + 2 * size + played / (LEAST_ROUND_STEPS * size);
         round++) {
        uint64_t own = replay_advance(replay, size > 1 ? MOST_ROUND_STEPS : UINT64_MAX);
        uint64_t sums[] = {own, replay_is_busy(replay)};

        provenance->replayed_steps += own;
        team_combine(team, TEAM_SUM, sums, COUNT_OF(sums));
        played += sums[0];
        is_over = sums[1] == 0;
        if (!is_over) {
            notice_router_exchange(&router, replay_notices(replay), replay_take_notice, replay);
        }
    }
    notice_router_free(&router);
    return is_over;
}

/* Collective. Sets the ideal duration if it finishes. */
static enum outcome play(const struct attempt *attempt, struct error *reason)
{
    struct team *all = attempt->work->job->team;
    struct script *script = attempt->script;
    struct team *team =
        attempt->stride > 1 ? team_split(all, team_worker(all) % attempt->stride == 0) : all;
    uint64_t *lengths = allocate(attempt->stretch_count, sizeof *lengths);
    bool is_over = true;
    bool has_ended = true;

    if (team != NULL) {
        struct replay *replay = replay_create(
            script, attempt->stretch_count > 1 ? &script->parts : &script->wholes, attempt->groups);

        is_over = play_rounds(attempt, team, replay);
        has_ended = is_over && replay_conclude(replay, lengths, reason);
        replay_destroy(replay);
    }
    if (team != all) {
        team_rejoin(all, team);
    }

    enum outcome outcome = TOO_MANY_ROUNDS;
    if (team_combine_one(all, TEAM_MIN, is_over) > 0) {
        outcome = team_agree(all, has_ended, reason) ? FINISHED : STUCK;
    }
    if (outcome == FINISHED) {
        team_combine(all, TEAM_MAX, lengths, attempt->stretch_count);
        for (uint64_t i = 0; i < attempt->stretch_count; i++) {
            attempt->work->ideal.duration += lengths[i];
        }
    }
    free(lengths);
    return outcome;
}

static void send_script(struct team *team, int target, struct script *script)
{
    struct vector piece = VECTOR_OF(char);
    uint64_t size = spool_size(script->spool);

    team_receive(team, target, &piece); /* it asks when it is ready */
    team_send(team, target, script->wholes.items, script->wholes.count * script->wholes.item_size);
    for (uint64_t done = 0; done < size; done += PIECE_SIZE) {
        size_t count = smaller(size - done, PIECE_SIZE);
        team_send(team, target, spool_view(script->spool, done, count, &piece), count);
    }
    vector_free(&piece);
}

/* Returns how many bytes came. */
static uint64_t receive_script(struct team *team, int source, struct script *script)
{
    struct vector piece = VECTOR_OF(char);
    size_t first = script->wholes.count;
    uint64_t offset = spool_size(script->spool);
    uint64_t end = offset;

    team_send(team, source, NULL, 0);
    team_receive(team, source, &script->wholes);
    for (size_t i = first; i < script->wholes.count; i++) {
        struct part *whole = vector_at(&script->wholes, i);
        whole->blocks.offset += offset;
        end += whole->blocks.size;
    }
    while (spool_size(script->spool) < end) {
        piece.count = 0;
        team_receive(team, source, &piece);
        spool_append(script->spool, piece.items, piece.count);
    }
    vector_free(&piece);
    return end - offset;
}

/* Collective. Moves the ranks to fewer workers, so that fewer of their dependencies cross. */
static void thin_out(struct attempt *attempt)
{
    struct job *job = attempt->work->job;
    int worker = team_worker(job->team);
    int stride = attempt->stride * THINNING;
    int end = (int)smaller((uint64_t)worker + (uint64_t)stride, (uint64_t)team_size(job->team));

    if (worker % stride == 0) {
        for (int source = worker + attempt->stride; source < end; source += attempt->stride) {
            job->provenance.received_bytes += receive_script(job->team, source, attempt->script);
        }
    } else if (worker % attempt->stride == 0) {
        send_script(job->team, worker - worker % stride, attempt->script);
    }

    for (size_t rank = 0; rank < attempt->work->trace.header.ranks.count; rank++) {
        attempt->workers[rank] /= THINNING;
    }
    rank_groups_move(attempt->groups,
                     (struct placement){attempt->workers, (uint32_t)(worker / stride)});
    attempt->stride = stride;
}

bool trace_find_ideal_times(struct trace_job *work, struct script *script,
                            struct rank_groups *groups, uint32_t *workers, struct error *reason)
{
    struct attempt attempt = {work, script, groups, workers, .stride = 1, .stretch_count = 1};

    for (size_t i = 0; i < script->parts.count; i++) {
        const struct part *part = vector_at(&script->parts, i);

        work->ideal.compute = larger(work->ideal.compute, part->last_compute);
        attempt.stretch_count = larger(attempt.stretch_count, part->stretch + 1);
        attempt.step_count += part->count;
    }
    work->ideal.compute = team_combine_one(work->job->team, TEAM_MAX, work->ideal.compute);
    attempt.stretch_count = team_combine_one(work->job->team, TEAM_MAX, attempt.stretch_count);
    attempt.step_count = team_combine_one(work->job->team, TEAM_SUM, attempt.step_count);

    /* One worker needs one round, so this ends. Where the ranks are stuck must not depend on the
     * stretches, so only a replay without them is believed.
     */
    for (;;) {
        enum outcome outcome = play(&attempt, reason);

        if (outcome == FINISHED || (outcome == STUCK && attempt.stretch_count == 1)) {
            return outcome == FINISHED;
        }
        if (outcome == TOO_MANY_ROUNDS) {
            thin_out(&attempt);
        }
        attempt.stretch_count = 1;
    }
}
