#include "reduce/trace/replay.h"

#include "base/memory.h"
#include "reduce/trace/ideal.h"
#include "reduce/trace/notice_router.h"
#include "trace/records/events.h"
#include "trace/replay/dependencies.h"

enum {
    DROPPED_DIVISOR = 16
};

/* The set of the messages that this worker's ranks leave out. */
struct dropped_messages {
    struct flights set; /* one that has been counted has a holder */
    uint64_t count;
};

/* What the stages of this phase hand on. */
struct stages {
    struct trace_job *work;
    uint32_t *workers; /* by rank */
    struct notice_router router;
    struct vector unscoped_counts; /* of all ranks */
    struct rank_groups groups;
    struct script script;

    struct unmatched_calls unmatched;
    uint64_t dropped_count;
    bool has_nameless_collectives;
};

/* Collective. */
static void share_facts(struct stages *stages)
{
    struct trace_job *work = stages->work;
    struct team *team = work->job->team;
    const struct trace_header *header = &work->trace.header;
    uint64_t facts[] = {work->steps.has_calls, work->steps.has_calls_on_other_threads,
                        work->trace.tracing_modes & 1U << MODE_BURSTS};

    team_combine(team, TEAM_MAX, facts, COUNT_OF(facts));
    work->steps.has_calls = facts[0] > 0;
    work->steps.has_calls_on_other_threads = facts[1] > 0;
    work->trace.tracing_modes |= (uint32_t)facts[2];

    team_broadcast(team, &work->trace.communicators.list);
    team_broadcast(team, &work->trace.communicators.members);
    vector_append(&stages->unscoped_counts, work->steps.unscoped_counts.items,
                  work->steps.unscoped_counts.count);
    team_gather_all(team, &stages->unscoped_counts);

    for (uint32_t rank = 0; rank < header->ranks.count; rank++) {
        stages->workers[rank] =
            (uint32_t)owners_of_thread(&work->owners, header_rank(header, rank)->first_thread);
    }
}

/* The first threads' steps must be all of the program's communication. */
static bool check_has_all_calls(const struct trace_job *work, struct error *reason)
{
    if (work->trace.tracing_modes & 1U << MODE_BURSTS) {
        return FAIL(reason, "in burst mode the trace does not hold the MPI calls");
    }
    return !work->steps.has_calls_on_other_threads ||
           FAIL(reason, "threads other than a rank's first communicate with MPI");
}

static void take_dropped(void *context, const void *notice)
{
    struct dropped_messages *dropped = context;
    const struct dropped_message *message = notice;
    struct flight *entry = flights_enter(&dropped->set, message->message);

    if (message->is_counted && entry->holders == 0) {
        entry->holders = 1;
        dropped->count++;
    }
}

/* Collective. */
static void match_collectives(struct stages *stages, struct collectives *collectives)
{
    struct notice_router *router = &stages->router;

    collectives_sum_up(collectives, &stages->work->steps);
    notice_router_deliver(router, &collectives->outgoing_summaries, collectives_take_part,
                          collectives);
    notice_router_deliver(router, &collectives->outgoing_entries, collectives_take_entry,
                          collectives);

    collectives_conclude(collectives);
    notice_router_deliver(router, &collectives->outgoing_summaries, collectives_take_whole,
                          collectives);
    notice_router_deliver(router, &collectives->outgoing_answers, collectives_take_answer,
                          collectives);
}

/* Collective. Posts each rank's waits, and writes the script. */
static void settle_dependencies(struct stages *stages, bool has_all_calls)
{
    struct trace_job *work = stages->work;
    struct collectives collectives = collectives_make(&stages->groups, work->steps.storage);
    struct dropped_messages dropped = {flights_make(work->steps.storage, DROPPED_DIVISOR), 0};
    struct dependency_inputs inputs = {&work->trace, &work->windows, &work->steps, &collectives,
                                       &dropped.set};

    /* Without calls, every message is dropped and there is no step to ask about any. */
    if (has_all_calls && work->steps.has_calls) {
        notice_router_deliver(&stages->router, &work->steps.dropped, take_dropped, &dropped);
    }
    match_collectives(stages, &collectives);
    collectives_judge(&collectives, !has_all_calls);
    script_choose_stretches(&collectives, trace_most_stretches(work));
    dependencies_settle(&inputs, &work->job->outbox, &stages->script, &stages->unmatched);

    uint64_t sums[] = {dropped.count, stages->unmatched.count,
                       collectives.series[GROUP_OF_NAMELESS].trusted_turns};
    team_combine(work->job->team, TEAM_SUM, sums, COUNT_OF(sums));
    stages->dropped_count = sums[0];
    stages->unmatched.count = sums[1];
    stages->has_nameless_collectives = sums[2] > 0;

    flights_free(&dropped.set);
    collectives_free(&collectives);
}

static void take_lateness(void *ranks, const void *notice)
{
    late_ranks_add(ranks, notice);
}

/* Collective. */
static void post_late_ranks(struct stages *stages)
{
    struct trace_job *work = stages->work;
    const struct vector *parts = &work->steps.waits.late_ranks.parts.entries;
    struct notices notices = notices_make(work->steps.storage, sizeof(struct lateness));
    struct late_ranks own = late_ranks_make();

    for (size_t i = 0; i < parts->count; i++) {
        const struct lateness *part = vector_at(parts, i);
        notices_post(&notices, part->key.rank, part);
    }
    notice_router_deliver(&stages->router, &notices, take_lateness, &own);
    late_ranks_post(&own, &work->trace.labels, &work->job->outbox);
    late_ranks_free(&own);
    notices_free(&notices);
}

static uint64_t count_unequal_unscoped_calls(const struct stages *stages)
{
    const struct unscoped_count *counts = stages->unscoped_counts.items;
    bool are_equal[UNSCOPED_CALL_COUNT];
    uint64_t total = 0;

    for (uint32_t place = 0; place < UNSCOPED_CALL_COUNT; place++) {
        are_equal[place] = rank_groups_are_counts_equal(&stages->groups, place);
    }
    for (size_t i = 0; i < stages->unscoped_counts.count; i++) {
        total += are_equal[counts[i].place] ? 0 : counts[i].count;
    }
    return total;
}

static void warn(const struct stages *stages, const struct error *reason)
{
    struct trace_job *work = stages->work;
    char *unfinished = format_text("the ideal-network replay cannot finish, so serialisation and "
                                   "transfer are unknown: %s",
                                   reason->text);
    const struct warning warnings[] = {
        {"replay_unfinished", unfinished, work->path, 0, !work->has_ideal},
        {"message_outside_call", "a message with an end outside any MPI call is not replayed",
         work->path, 0, work->has_ideal ? stages->dropped_count : 0},
        {"collective_unmatched",
         "a collective call cannot be matched with those of the other ranks, so its wait is "
         "unknown",
         work->path, 0, stages->unmatched.count},
        {"collective_uneven",
         "the ranks make a fence or a collective I/O call unequally often, so it is taken to wait "
         "for nothing",
         work->path, 0, count_unequal_unscoped_calls(stages)},
        {"communicator_guessed",
         "collectives that name no communicator are taken to be of all ranks", work->path, 0,
         stages->has_nameless_collectives},
    };

    for (size_t i = 0; i < COUNT_OF(warnings); i++) {
        warnings_add(&work->job->warnings, warnings[i]);
    }
    free(unfinished);
}

/* Collective. */
static void run_stages(struct stages *stages)
{
    struct trace_job *work = stages->work;
    struct error reason = {0};
    bool can_replay = check_has_all_calls(work, &reason);

    settle_dependencies(stages, can_replay);
    post_late_ranks(stages);
    step_streams_release(&work->steps);

    if (can_replay) {
        reason = stages->unmatched.fault;
        can_replay = team_agree(work->job->team, !stages->unmatched.has_fault, &reason);
    }
    work->has_ideal = can_replay && trace_find_ideal_times(work, &stages->script, &stages->groups,
                                                           stages->workers, &reason);
    if (team_leads(work->job->team)) {
        warn(stages, &reason);
    }
}

bool trace_replay(struct trace_job *work, struct error *error)
{
    struct job *job = work->job;
    struct storage *storage = work->steps.storage;

    if (work->options->skips_replay) {
        return true;
    }
    provenance_enter(&job->provenance, "replay");

    struct stages stages = {
        .work = work,
        .workers = allocate(work->trace.header.ranks.count, sizeof(uint32_t)),
        .unscoped_counts = VECTOR_OF(struct unscoped_count),
        .script = script_make(storage),
    };
    share_facts(&stages);
    stages.router = notice_router_make(job->team, stages.workers, &job->provenance.received_bytes);
    stages.groups = rank_groups_make(
        &work->trace, (uint32_t)work->options->application, &stages.unscoped_counts,
        (struct placement){stages.workers, (uint32_t)team_worker(job->team)});
    run_stages(&stages);

    rank_groups_free(&stages.groups);
    notice_router_free(&stages.router);
    script_free(&stages.script);
    vector_free(&stages.unscoped_counts);
    free(stages.workers);

    job->provenance.spilled_bytes += storage->spilled_bytes;
    *error = storage->failure;
    return team_agree(job->team, !storage->has_failed, error);
}
