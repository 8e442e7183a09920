#include "reduce/reduce.h"

#include "base/staged_file.h"
#include "base/text.h"
#include "input/source.h"
#include "reduce/deliver.h"
#include "reduce/profile/driver.h"
#include "reduce/trace/driver.h"

enum {
    PEEK_SIZE = 64
};

/* By name too, so that a damaged trace is reported as one. */
static bool is_trace(const char *path)
{
    struct vector start = VECTOR_OF(char);
    struct error ignored;
    bool found = text_ends_with(path, ".prv") || text_ends_with(path, ".prv.gz") ||
                 (source_peek(path, PEEK_SIZE, &start, &ignored) &&
                  text_starts_with(text_string(&start), "#Paraver"));

    vector_free(&start);
    return found;
}

static bool recognise(const struct reduce_options *options, enum result_kind *kind,
                      struct error *error)
{
    const char *const *inputs = options->inputs.items;

    *kind = RESULT_PROFILE;
    for (size_t i = 0; i < options->inputs.count; i++) {
        if (!is_trace(inputs[i])) {
            continue;
        }
        if (options->inputs.count > 1) {
            return FAIL_USAGE(error, "%s is a trace, and a trace is reduced alone, not with %s",
                              inputs[i], inputs[i == 0 ? 1 : 0]);
        }
        *kind = RESULT_TRACE;
    }
    if (*kind == RESULT_PROFILE && options->given_trace_flag != NULL) {
        return FAIL_USAGE(error, "--%s is for a Paraver trace, which %s is not",
                          options->given_trace_flag, inputs[0]);
    }
    if (*kind == RESULT_TRACE && profile_options_given(&options->profile) != NULL) {
        return FAIL_USAGE(error, "--%s is for profiles, and %s is a trace",
                          profile_options_given(&options->profile), inputs[0]);
    }
    return true;
}

static bool check_writable(const char *output, struct error *error)
{
    struct staged_file trial;

    if (output == NULL) {
        return true;
    }
    if (!staged_file_begin(&trial, output, error)) {
        return false;
    }
    staged_file_discard(&trial);
    return true;
}

/* Collective. Everything that can be refused before the work starts. */
static bool prepare(struct job *job, struct error *error)
{
    enum result_kind kind = RESULT_TRACE;
    bool ok = !team_leads(job->team) || (recognise(job->options, &kind, error) &&
                                         check_writable(job->options->output, error));

    if (!team_agree(job->team, ok && spool_check_directory(job->options->scratch, error), error)) {
        return false;
    }
    job_set_kind(job, (enum result_kind)team_combine_one(job->team, TEAM_MAX, kind));
    return true;
}

/* Collective. Nodes may differ, and the workers must not. */
static uint64_t choose_memory(struct team *team)
{
    return team_combine_one(team, TEAM_MIN,
                            reduce_options_default_memory(team_count_on_node(team)));
}

bool reduce(struct team *team, const struct reduce_options *options, struct error *error)
{
    struct reduce_options settled = *options;

    if (settled.memory == 0) {
        settled.memory = choose_memory(team);
    }

    struct job job = job_make(team, &settled);
    bool ok = prepare(&job, error) &&
              (job.kind == RESULT_TRACE ? reduce_trace : reduce_profiles)(&job, error) &&
              (settled.is_dry_run || deliver(&job, error));

    job_free(&job);
    return ok;
}
