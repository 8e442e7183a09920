#include "reduce/trace/loops.h"

#include "reduce/trace/rank_reader.h"
#include "tables/phase_tables.h"
#include "trace/phases/edges.h"
#include "trace/phases/poll.h"

enum {
    TRANSCRIPT_DIVISOR = 16 /* freed before the analyses take their shares */
};

struct poll {
    struct vector votes;              /* of all workers, by rank */
    uint32_t own_ranks[SECOND_POLL];  /* that this worker asked */
    struct vector loops[SECOND_POLL]; /* and what they have */
    size_t own_count;

    /* The lowest rank mostly wins, so its owner keeps its sequence. */
    bool keeps_lowest;
    struct sequence lowest;
};

static struct poll take_poll(struct rank_reader *reader, enum poll_size size, struct spool *spool)
{
    struct trace_job *work = reader->work;
    struct poll poll = {.votes = VECTOR_OF(struct vote)};
    struct vector voters =
        poll_choose_voters(&work->trace.header, (uint32_t)work->options->application, size);
    const uint32_t *ranks = voters.items;

    for (size_t i = 0; i < voters.count; i++) {
        if (rank_reader_has(reader, ranks[i])) {
            struct sequence sequence = rank_reader_open(reader, ranks[i]);

            if (i == 0) {
                sequence_keep(&sequence, spool);
            }

            struct vote vote = poll_ask(&sequence, ranks[i], &poll.loops[poll.own_count]);

            poll.own_ranks[poll.own_count++] = ranks[i];
            vector_append(&poll.votes, &vote, 1);
            if (i == 0) {
                poll.keeps_lowest = true;
                poll.lowest = sequence;
            } else {
                sequence_close(&sequence);
            }
        }
    }
    team_gather_all(work->job->team, &poll.votes);
    vector_free(&voters);
    return poll;
}

static void poll_free(struct poll *poll)
{
    vector_free(&poll->votes);
    if (poll->keeps_lowest) {
        sequence_close(&poll->lowest);
    }
    for (size_t i = 0; i < poll->own_count; i++) {
        vector_free(&poll->loops[i]);
    }
}

static void find_edges(struct rank_reader *reader, struct poll *poll, size_t own)
{
    if (own == 0 && poll->keeps_lowest) {
        sequence_rewind(&poll->lowest);
        edges_find(&poll->lowest, &poll->loops[own], &reader->work->phases);
        return;
    }

    struct sequence sequence = rank_reader_open(reader, poll->own_ranks[own]);
    edges_find(&sequence, &poll->loops[own], &reader->work->phases);
    sequence_close(&sequence);
}

/* Collective. The winner's owner gets the loops. Returns false if its own scratch file fails. */
static bool search(struct trace_job *work, struct error *error)
{
    const struct application *application =
        header_application(&work->trace.header, (uint32_t)work->options->application);
    struct rank_reader reader = rank_reader_make(work);
    struct spool *spool = job_create_spool(work->job, TRANSCRIPT_DIVISOR);
    struct poll poll = take_poll(&reader, FIRST_POLL, spool);

    if (!poll_is_unanimous(&poll.votes) && poll.votes.count < application->live_rank_count) {
        poll_free(&poll);
        poll = take_poll(&reader, SECOND_POLL, spool);
    }

    const struct vote *winner = poll_winner(&poll.votes, &work->phases.no_loop);
    for (size_t i = 0; winner != NULL && i < poll.own_count; i++) {
        if (poll.own_ranks[i] == winner->rank) {
            find_edges(&reader, &poll, i);
        }
    }
    poll_free(&poll);

    bool ok = rank_reader_finish(&reader, error) && spool_check(spool, error);
    job_destroy_spool(work->job, spool);
    return ok;
}

/* Collective. The one worker that has loops gives them to the others, piece by piece. */
static void share_loops(struct trace_job *work)
{
    bool has_loops = work->phases.list.count > 0;
    struct vector bytes = VECTOR_OF(char);
    uint64_t next_tile = 0;

    do {
        bytes.count = 0;
        if (has_loops) {
            phases_pack(&work->phases, &next_tile, &bytes);
        }
        team_gather_all(work->job->team, &bytes);
        if (!has_loops) {
            phases_add_packed(&work->phases, &bytes);
        }
    } while (bytes.count > 0);
    vector_free(&bytes);
}

bool trace_find_loops(struct trace_job *work, struct error *error)
{
    struct team *team = work->job->team;

    provenance_enter(&work->job->provenance, "loops");

    bool is_marked_in_input = team_combine_one(team, TEAM_MAX, work->phases.list.count) > 0;
    bool ok = is_marked_in_input || search(work, error);

    share_loops(work);
    phases_finish(&work->phases, work->trace.duration);
    if (work->phases.no_loop != NULL && work->trace.header.has_only_operators) {
        work->phases.no_loop = "the trace marks no steps, as the profiler's step() does";
    }
    if (work->phases.no_loop != NULL) {
        job_set_text(work->job, ATTRIBUTE_NO_LOOP, work->phases.no_loop);
    }
    return team_agree(team, ok && phases_check(&work->phases, error), error);
}
