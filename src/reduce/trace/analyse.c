#include "reduce/trace/job.h"
#include "trace/analyses/walker.h"

/* The workers that hold parts of one result. The first finishes it. */
struct crew {
    struct team *team;
    int first;
    int count;
};

static void send_part(const struct crew *crew, int target, const struct merger *merger, void *state,
                      struct survey *survey)
{
    struct vector bytes = VECTOR_OF(char);

    for (bool has_more = true; has_more;) {
        bytes.count = 0;
        has_more = merger->pack(state, survey, &bytes);
        vector_append(&bytes, &(char){(char)has_more}, 1);
        team_send(crew->team, target, bytes.items, bytes.count);
    }
    vector_free(&bytes);
}

static void merge_part(const struct crew *crew, int source, const struct merger *merger,
                       void *state, struct survey *survey)
{
    struct vector bytes = VECTOR_OF(char);

    for (bool has_more = true; has_more;) {
        bytes.count = 0;
        team_receive(crew->team, source, &bytes);
        has_more = *(const char *)vector_last(&bytes) != 0;
        bytes.count--;

        struct unpacker unpacker = unpacker_of(&bytes);
        merger->merge(state, survey, &unpacker);
    }
    vector_free(&bytes);
}

/* Up a binomial tree, in which every worker merges only parts that come after its own. */
static void merge_among(const struct crew *crew, const struct merger *merger, void *state,
                        struct survey *survey)
{
    int worker = team_worker(crew->team);
    int place = worker - crew->first;

    if (merger->pack == NULL) {
        return;
    }
    for (int step = 1; step < crew->count; step *= 2) {
        if (place & step) {
            send_part(crew, worker - step, merger, state, survey);
            return;
        }
        if (place + step < crew->count) {
            merge_part(crew, worker + step, merger, state, survey);
        }
    }
    if (merger->finish != NULL) {
        merger->finish(state, survey);
    }
}

static void visit_owned_ranks(struct trace_job *trace, struct walker *walker)
{
    struct team *team = trace->job->team;
    const uint32_t *owned = trace->owners.first_threads + team_worker(team);
    const struct running_analysis *analyses = walker->analyses.items;

    for (uint32_t next = owned[0]; next < owned[1];) {
        uint32_t number = header_rank_of(&trace->header, next);
        const struct rank *rank = header_rank(&trace->header, number);
        uint32_t end = (uint32_t)smaller(rank->first_thread + rank->thread_count, owned[1]);
        int first_owner = owners_of_thread(&trace->owners, rank->first_thread);
        struct crew owners = {team, first_owner,
                              owners_last_of_rank(&trace->owners, number) - first_owner + 1};

        walker_visit_rank(walker, number, next, end);
        for (size_t i = 0; i < walker->analyses.count; i++) {
            merge_among(&owners, &analyses[i].analysis->rank, analyses[i].state, walker->survey);
        }
        next = end;
        progress_update(&trace->job->progress, next - owned[0], owned[1] - owned[0]);
    }
}

static void finish_run(struct trace_job *trace, struct walker *walker)
{
    struct crew all = {trace->job->team, 0, team_size(trace->job->team)};
    const struct running_analysis *analyses = walker->analyses.items;

    walker_leave_run(walker);
    for (size_t i = 0; i < walker->analyses.count; i++) {
        merge_among(&all, &analyses[i].analysis->run, analyses[i].state, walker->survey);
    }
    trace->thread_rows = walker->thread_rows;
    walker->thread_rows = VECTOR_OF(struct thread_row);
    team_gather(all.team, &trace->thread_rows);
}

bool trace_analyse(struct trace_job *trace, struct error *error)
{
    struct job *job = trace->job;
    struct region_list regions = region_list_make(job_create_spool(job, REGIONS_DIVISOR));
    struct survey survey = {
        .header = &trace->header,
        .labels = &trace->labels,
        .counter_sets = &trace->counter_sets,
        .windows = &trace->windows,
        .application = (uint32_t)trace->options->application,
        .bins = (size_t)trace->options->bins,
        .eager_limit = trace->options->eager_limit,
        .buffer_budget = job->options->memory / CURSOR_DIVISOR,
        .outbox = &job->outbox,
        .warnings = &job->warnings,
        .steps = trace->options->skips_replay ? NULL : &trace->steps,
        .regions = &regions,
    };
    struct walker walker = walker_make(&survey, &trace->shard);

    progress_begin(&job->progress, "analysing", 0);
    visit_owned_ranks(trace, &walker);
    finish_run(trace, &walker);

    bool ok = spool_check(trace->shard.spool, error) && spool_check(regions.spool, error) &&
              spool_check(trace->steps.spool, error);
    walker_free(&walker);
    job_destroy_spool(job, regions.spool);
    region_list_free(&regions);
    job_destroy_spool(job, trace->shard.spool);
    trace->shard.spool = NULL;
    return team_agree(job->team, ok, error);
}
