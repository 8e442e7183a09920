#include "reduce/profile/driver.h"

#include "base/memory.h"
#include "reduce/dry_run.h"
#include "reduce/profile/analyses.h"
#include "reduce/profile/parse.h"
#include "reduce/profile/route.h"

enum {
    SPOOL_DIVISOR = 4 /* of --memory, for each of the two spools */
};

static bool plan_only(struct job *job, struct inputs *inputs, struct error *error)
{
    struct profile_plan plan = profile_plan_make();
    bool ok = profile_plan(job, inputs, &plan, error);

    if (ok) {
        const struct planned_unit *units = plan.units.items;
        struct workload workload = {.most_workers = plan.units.count};

        for (size_t i = plan.first_unit; i < plan.end_unit; i++) {
            workload.own_bytes += units[i].unit.range.end - units[i].unit.range.begin;
        }
        dry_run_report(job, workload);
    }
    profile_plan_free(&plan);
    return ok;
}

/* Plans and parses, and does so again for as long as that strikes files from the inputs. */
static bool read_profiles(struct job *job, struct inputs *inputs, struct profile_plan *plan,
                          struct local_profile *local, struct error *error)
{
    struct spool *spool = local->values.spool;
    bool ok = true;

    for (bool is_complete = false; ok && !is_complete;) {
        local_profile_free(local);
        *local = local_profile_make(spool);
        ok = profile_plan(job, inputs, plan, error) &&
             profile_parse(job, plan, inputs, local, &is_complete, error);
    }

    profile_plan_note_unread(job, inputs);
    inputs_free(inputs);
    return ok;
}

/* Ends a pass: what it read is forgotten, so that the pass after the next reuses the memory. */
static bool retire(struct job *job, struct pieces *pieces, struct error *error)
{
    bool ok = spool_check(pieces->spool, error);

    job->provenance.spilled_bytes += spool_spilled_size(pieces->spool);
    spool_clear(pieces->spool);
    pieces->list.count = 0;
    return team_agree(job->team, ok, error);
}

/* Values pass from one spool to the other and back: a thread's records, its values, a run's. */
static bool analyse(struct job *job, const struct united *united, struct pieces *records,
                    struct error *error)
{
    struct groups groups = groups_make(job, united);
    struct analysis analysis = {job, united, &groups};
    struct pieces thread_values = pieces_make(job_create_spool(job, SPOOL_DIVISOR));
    struct pieces *run_values = records;

    bool ok = profile_route(job, records, &groups.thread_weights, error);
    if (ok) {
        analyse_threads(&analysis, records, &thread_values);
        ok = retire(job, records, error) &&
             profile_route(job, &thread_values, &groups.run_weights, error);
    }
    if (ok) {
        analyse_runs(&analysis, &thread_values, run_values);
        ok = retire(job, &thread_values, error) &&
             profile_route(job, run_values, &groups.ensemble_weights, error);
    }
    if (ok) {
        analyse_ensemble(&analysis, run_values);
        ok = retire(job, run_values, error);
    }

    job_destroy_spool(job, thread_values.spool);
    pieces_free(&thread_values);
    groups_free(&groups);
    return ok;
}

static void note_merge_flags(struct job *job)
{
    const struct format_options *options = &job->options->profile.shared;

    if (options->merge_by != MERGE_BY_SUM) {
        job_set_text(job, ATTRIBUTE_MERGE_BY, options->merge_by == MERGE_BY_MIN ? "min" : "max");
    }
    if (options->divide_by != 1) {
        char *divisor = format_text("%.15g", options->divide_by);
        job_set_text(job, ATTRIBUTE_DIVIDE_BY, divisor);
        free(divisor);
    }
}

bool reduce_profiles(struct job *job, struct inputs *inputs, struct error *error)
{
    if (job->options->is_dry_run) {
        return plan_only(job, inputs, error);
    }

    struct spool *spool = job_create_spool(job, SPOOL_DIVISOR);
    struct profile_plan plan = profile_plan_make();
    struct local_profile local = local_profile_make(spool);
    struct united united = united_make();

    bool ok = read_profiles(job, inputs, &plan, &local, error) &&
              profile_unite(job, &plan, &local, &united, error) &&
              analyse(job, &united, &local.values, error);
    note_merge_flags(job);

    united_free(&united);
    local_profile_free(&local);
    profile_plan_free(&plan);
    job_destroy_spool(job, spool);
    return ok;
}
