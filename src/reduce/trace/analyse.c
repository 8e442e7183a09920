#include "reduce/trace/analyse.h"

#include "trace/analyses/walker.h"

/* The workers that hold parts of one result. The first finishes it. */
struct holders {
    struct team *team;
    int first;
    int count;
};

static void send_part(const struct holders *holders, int target, const struct merger *merger,
                      void *state)
{
    struct vector bytes = VECTOR_OF(char);

    for (bool has_more = true; has_more;) {
        bytes.count = 0;
        has_more = merger->pack(state, &bytes);
        vector_append(&bytes, &(char){(char)has_more}, 1);
        team_send(holders->team, target, bytes.items, bytes.count);
    }
    vector_free(&bytes);
}

static void merge_part(const struct holders *holders, int source, const struct merger *merger,
                       void *state)
{
    struct vector bytes = VECTOR_OF(char);

    for (bool has_more = true; has_more;) {
        bytes.count = 0;
        team_receive(holders->team, source, &bytes);
        has_more = *(const char *)vector_last(&bytes) != 0;
        bytes.count--;

        struct unpacker unpacker = unpacker_of(&bytes);
        merger->merge(state, &unpacker);
    }
    vector_free(&bytes);
}

/* Up a binomial tree, in which every worker merges only parts that come after its own. Returns
 * whether this worker is the first, and so has it all.
 */
static bool merge_among(const struct holders *holders, const struct merger *merger, void *state)
{
    int worker = team_worker(holders->team);
    int place = worker - holders->first;

    for (int step = 1; merger->pack != NULL && step < holders->count; step *= 2) {
        if (place & step) {
            send_part(holders, worker - step, merger, state);
            break;
        }
        if (place + step < holders->count) {
            merge_part(holders, worker + step, merger, state);
        }
    }
    return place == 0;
}

static void visit_owned_ranks(struct trace_job *work, struct walker *walker)
{
    struct team *team = work->job->team;
    const uint32_t *owned = work->owners.first_threads + team_worker(team);
    const struct running_analysis *analyses = walker->analyses.items;

    for (uint32_t next = owned[0]; next < owned[1];) {
        uint32_t number = header_rank_of(&work->trace.header, next);
        const struct rank *rank = header_rank(&work->trace.header, number);
        uint32_t end = (uint32_t)smaller(rank->first_thread + rank->thread_count, owned[1]);
        int first_owner = owners_of_thread(&work->owners, rank->first_thread);
        struct holders owners = {team, first_owner,
                                 owners_last_of_rank(&work->owners, number) - first_owner + 1};

        walker_visit_rank(walker, number, next, end);
        for (size_t i = 0; i < walker->analyses.count; i++) {
            const struct analysis *analysis = analyses[i].analysis;
            if (merge_among(&owners, &analysis->rank, analyses[i].state) &&
                analysis->finish_rank != NULL) {
                analysis->finish_rank(analyses[i].state, &walker->place);
            }
        }
        next = end;
        progress_update(&work->job->progress, next - owned[0], owned[1] - owned[0]);
    }
}

static void finish_trace(struct trace_job *work, struct walker *walker)
{
    struct holders all = {work->job->team, 0, team_size(work->job->team)};
    const struct running_analysis *analyses = walker->analyses.items;

    walker_leave_trace(walker);
    for (size_t i = 0; i < walker->analyses.count; i++) {
        const struct analysis *analysis = analyses[i].analysis;
        if (merge_among(&all, &analysis->trace, analyses[i].state) &&
            analysis->finish_trace != NULL) {
            analysis->finish_trace(analyses[i].state);
        }
    }
    work->thread_rows = walker->thread_rows;
    walker->thread_rows = VECTOR_OF(struct thread_row);
    team_gather(all.team, &work->thread_rows);
}

bool trace_analyse(struct trace_job *work, struct error *error)
{
    struct job *job = work->job;
    struct region_list regions = region_list_make(job_create_spool(job, REGIONS_DIVISOR));
    struct region_list event_spans = region_list_make(job_create_spool(job, EVENT_SPANS_DIVISOR));
    struct analysis_setup setup = {
        .trace = &work->trace,
        .windows = &work->windows,
        .application = (uint32_t)work->options->application,
        .bins = (size_t)work->options->bins,
        .eager_limit = work->options->eager_limit,
        .phases = &work->phases,
        .devices = &work->devices,
        .regions = &regions,
        .by_event = work->by_event,
        .event_spans = &event_spans,
        .output = {&job->outbox, &job->warnings},
        .steps = work->options->skips_replay ? NULL : &work->steps,
        .extent = &work->extent,
    };
    struct walker walker = walker_make(&setup, &work->shard, job->options->memory / CURSOR_DIVISOR);

    progress_begin(&job->progress, "analysing", 0);
    visit_owned_ranks(work, &walker);
    finish_trace(work, &walker);

    bool ok = shard_check(&work->shard, error) && phases_check(&work->phases, error) &&
              spool_check(regions.spool, error) && spool_check(event_spans.spool, error) &&
              spool_check(work->steps.spool, error);
    walker_free(&walker);
    job_destroy_spool(job, regions.spool);
    region_list_free(&regions);
    job_destroy_spool(job, event_spans.spool);
    region_list_free(&event_spans);
    trace_job_drop_shard(work);
    return team_agree(job->team, ok, error);
}
