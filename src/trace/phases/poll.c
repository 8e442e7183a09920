#include "trace/phases/poll.h"

static const char *const reasons[] = {
    [FOUND_NO_CALLS] = "there are no MPI calls or parallel regions to go by",
    [FOUND_NO_REPEATS] = "no MPI call or parallel region returns often enough",
    [FOUND_BRIEF_REPEATS] = "what repeats lasts less than 5% of the run",
    [FOUND_TOO_MANY_SYMBOLS] = "only a rank's first 1024 call paths are followed, and it has more",
    [FOUND_LOOP] = "fewer than half of the ranks have one",
};

struct vector poll_choose_voters(const struct trace_header *header, uint32_t application,
                                 enum poll_size size)
{
    const struct application *ranks = header_application(header, application);
    struct vector voters = VECTOR_OF(uint32_t);
    uint64_t gaps = larger(smaller(size, ranks->live_rank_count), 2) - 1;
    uint64_t live = 0;

    for (uint32_t rank = ranks->first_rank; rank < ranks->first_rank + ranks->rank_count; rank++) {
        if (header_rank(header, rank)->thread_count > 0 &&
            live++ == share_start(ranks->live_rank_count - 1, voters.count, gaps)) {
            vector_append(&voters, &rank, 1);
        }
    }
    return voters;
}

struct vote poll_ask(struct sequence *sequence, uint32_t rank, struct vector *loops)
{
    struct vector repetitions = repetitions_find(sequence);
    struct vote vote = {rank, repetitions.count > 0 ? FOUND_BRIEF_REPEATS : FOUND_NO_REPEATS, 0};

    *loops = loops_choose(&repetitions, sequence->mpi);
    vector_free(&repetitions);

    if (loops->count > 0) {
        vote.finding = FOUND_LOOP;
        vote.iterations = ((const struct loop *)loops->items)->marker.visits;
    } else if (sequence->has_dropped_symbols) {
        vote.finding = FOUND_TOO_MANY_SYMBOLS;
    } else if (sequence->symbols.entries.count == 0) {
        vote.finding = FOUND_NO_CALLS;
    }
    return vote;
}

static size_t count_supporters(const struct vector *votes, const struct vote *vote)
{
    const struct vote *others = votes->items;
    size_t count = 0;

    for (size_t i = 0; vote->finding == FOUND_LOOP && i < votes->count; i++) {
        count += others[i].iterations == vote->iterations;
    }
    return count;
}

bool poll_is_unanimous(const struct vector *votes)
{
    return votes->count == 0 || count_supporters(votes, votes->items) == votes->count;
}

const struct vote *poll_winner(const struct vector *votes, const char **reason)
{
    const struct vote *winner = NULL;
    enum finding furthest = FOUND_NO_CALLS;
    size_t most_supporters = 0;
    size_t with_calls = 0;
    size_t with_loop = 0;

    for (size_t i = 0; i < votes->count; i++) {
        const struct vote *vote = vector_at(votes, i);
        size_t supporters = count_supporters(votes, vote);

        if (supporters > most_supporters) {
            most_supporters = supporters;
            winner = vote;
        }
        furthest = vote->finding > furthest ? vote->finding : furthest;
        with_calls += vote->finding != FOUND_NO_CALLS;
        with_loop += vote->finding == FOUND_LOOP;
    }
    if (winner == NULL || 2 * with_loop < with_calls) {
        *reason = reasons[furthest];
        return NULL;
    }
    return winner;
}
