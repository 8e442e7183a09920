#include "reduce/reduce.h"

#include <sys/stat.h>

#include "base/staged_file.h"
#include "input/archive.h"
#include "input/file.h"
#include "reduce/deliver.h"
#include "reduce/profile/driver.h"
#include "reduce/trace/driver.h"
#include "store/result.h"
#include "trace/formats/registry.h"

/* Sets the trace's format, or NO_TRACE_FORMAT for profiles. */
static bool recognise(const struct reduce_options *options, int *format, struct error *error)
{
    const char *const *inputs = options->inputs.items;

    for (size_t i = 0; i < options->inputs.count; i++) {
        *format = trace_format_recognise(inputs[i]);
        bool is_meant_as_trace = *format != NO_TRACE_FORMAT || options->given_trace_flag != NULL;
        if (is_meant_as_trace && !archive_refuse(inputs[i], error)) {
            return false;
        }
        if (*format != NO_TRACE_FORMAT && options->inputs.count > 1) {
            return FAIL_USAGE(error, "%s is a trace, and a trace is reduced alone, not with %s",
                              inputs[i], inputs[i == 0 ? 1 : 0]);
        }
    }
    if (*format == NO_TRACE_FORMAT && options->given_trace_flag != NULL) {
        return FAIL_USAGE(error, "--%s is for a trace, which %s is not", options->given_trace_flag,
                          inputs[0]);
    }
    if (*format != NO_TRACE_FORMAT && profile_options_given(&options->profile) != NULL) {
        return FAIL_USAGE(error, "--%s is for profiles, and %s is a trace",
                          profile_options_given(&options->profile), inputs[0]);
    }
    return true;
}

/* `reduce -o *.prv` makes a trace the output. A name alone makes none: an empty file or a result
 * may have it. One that is the input too is refused as such.
 */
static bool check_no_trace(const struct reduce_options *options, struct error *error)
{
    const char *output = options->output;
    struct stat status;
    bool is_trace = output != NULL && stat(output, &status) == 0 && S_ISREG(status.st_mode) &&
                    status.st_size > 0 && trace_format_recognise(output) != NO_TRACE_FORMAT &&
                    !result_exists(output);

    return !is_trace || are_one_file(output, *(const char *const *)options->inputs.items) ||
           FAIL(error, "%s: is a trace, which the output would destroy; name another file with -o",
                output);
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
static bool prepare(struct job *job, int *format, struct error *error)
{
    bool ok = !team_leads(job->team) ||
              (recognise(job->options, format, error) && check_no_trace(job->options, error) &&
               check_writable(job->options->output, error));

    if (!team_agree(job->team, ok && job_check_scratch(job, error), error)) {
        return false;
    }
    *format = (int)team_combine_one(job->team, TEAM_MAX, (uint64_t)*format + 1) - 1;
    job_set_kind(job, *format != NO_TRACE_FORMAT ? RESULT_TRACE : RESULT_PROFILE);
    return true;
}

/* Collective. Nodes may differ, and the workers must not. */
static uint64_t choose_memory(struct team *team)
{
    return team_combine_one(team, TEAM_MIN,
                            reduce_options_default_memory(team_count_on_node(team)));
}

/* Collective. */
static bool run_driver(struct job *job, int format, struct error *error)
{
    bool ok = job->kind == RESULT_TRACE ? reduce_trace(job, trace_format_at(format), error)
                                        : reduce_profiles(job, error);

    return job_check_unchanged(job, ok, error);
}

bool reduce(struct team *team, const struct reduce_options *options, struct error *error)
{
    struct reduce_options settled = *options;

    if (settled.memory == 0) {
        settled.memory = choose_memory(team);
    }

    struct job job = job_make(team, &settled);
    int format = NO_TRACE_FORMAT;
    bool ok = prepare(&job, &format, error) && run_driver(&job, format, error) &&
              (settled.is_dry_run || deliver(&job, error));

    job_free(&job);
    return ok;
}
