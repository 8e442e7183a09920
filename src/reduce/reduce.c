#include "reduce/reduce.h"

#include <sys/stat.h>

#include "base/staged_file.h"
#include "input/archive.h"
#include "input/file.h"
#include "reduce/deliver.h"
#include "reduce/profile/driver.h"
#include "reduce/profile/recognise.h"
#include "reduce/profile/search.h"
#include "reduce/trace/driver.h"
#include "store/result.h"
#include "trace/formats/registry.h"

static bool check_flags(const struct reduce_options *options, bool is_trace, struct error *error)
{
    const char *first = *(const char *const *)options->inputs.items;

    if (!is_trace && options->given_trace_flag != NULL) {
        return FAIL_USAGE(error, "--%s is for a trace, which %s is not", options->given_trace_flag,
                          first);
    }
    if (is_trace && profile_options_given(&options->profile) != NULL) {
        return FAIL_USAGE(error, "--%s is for profiles, and %s is a trace",
                          profile_options_given(&options->profile), first);
    }
    return true;
}

static bool may_lead_to_parts(const char *argument)
{
    struct stat status;

    return argument[0] == '@' || (stat(argument, &status) == 0 && S_ISDIR(status.st_mode)) ||
           trace_format_of_part(argument) != NO_TRACE_FORMAT;
}

/* Sets the format of a trace that one argument names whole, or else NO_TRACE_FORMAT. */
static bool recognise(const struct reduce_options *options, int *format, struct error *error)
{
    const char *const *inputs = options->inputs.items;
    bool awaits_search = false;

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
        awaits_search =
            awaits_search || (*format == NO_TRACE_FORMAT && may_lead_to_parts(inputs[i]));
    }
    return awaits_search || check_flags(options, *format != NO_TRACE_FORMAT, error);
}

/* `reduce -o *.prv` makes a trace the output. A name alone makes none: an empty file or a result
 * may have it. One that is the input too is refused as such.
 */
static bool check_no_trace(const struct reduce_options *options, struct error *error)
{
    const char *output = options->output;
    struct stat status;
    bool is_trace = output != NULL && stat(output, &status) == 0 && S_ISREG(status.st_mode) &&
                    status.st_size > 0 &&
                    (trace_format_recognise(output) != NO_TRACE_FORMAT ||
                     trace_format_of_part(output) != NO_TRACE_FORMAT) &&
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

/* Collective. */
static int leader_format(struct team *team, int format)
{
    return (int)team_combine_one(team, TEAM_MAX, (uint64_t)format + 1) - 1;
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
    *format = leader_format(job->team, *format);
    return true;
}

static void list_parts(struct job *job, const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->files.count; i++) {
        const struct input *input = vector_at(&inputs->files, i);

        if (input->part_of == inputs->trace_format) {
            struct trace_file part = {input->path, "", input->size};
            vector_append(&job->trace_parts, &part, 1);
        } else {
            warnings_add(&job->warnings,
                         (struct warning){"unrelated_file", "passed over: not a file of the trace",
                                          input->path, i, 1});
        }
    }
}

/* Collective. Finds the files that the arguments stand for: profiles, or the parts of one trace. */
static bool search(struct job *job, struct inputs *inputs, int *format, struct error *error)
{
    struct team *team = job->team;

    if (!team_agree(team, !team_leads(team) || inputs_search(job, inputs, error), error) ||
        !inputs_recognise(job, inputs, error)) {
        return false;
    }
    *format = leader_format(team, inputs->trace_format);
    if (*format != NO_TRACE_FORMAT) {
        list_parts(job, inputs);
    }
    return check_flags(job->options, *format != NO_TRACE_FORMAT, error);
}

bool reduce_find_trace(struct job *job, struct inputs *inputs, int *format, struct error *error)
{
    bool ok = !team_leads(job->team) || recognise(job->options, format, error);

    if (!team_agree(job->team, ok, error)) {
        return false;
    }
    *format = leader_format(job->team, team_leads(job->team) ? *format : NO_TRACE_FORMAT);
    return *format != NO_TRACE_FORMAT || search(job, inputs, format, error);
}

/* Collective. */
static bool run_driver(struct job *job, int format, struct error *error)
{
    struct inputs inputs = inputs_make();
    bool ok = format != NO_TRACE_FORMAT || search(job, &inputs, &format, error);

    job_set_kind(job, format != NO_TRACE_FORMAT ? RESULT_TRACE : RESULT_PROFILE);
    ok = ok && (job->kind == RESULT_TRACE ? reduce_trace(job, trace_format_at(format), error)
                                          : reduce_profiles(job, &inputs, error));
    inputs_free(&inputs);
    return job_check_unchanged(job, ok, error);
}

bool reduce(struct team *team, const struct reduce_options *options, struct error *error)
{
    struct reduce_options settled = job_settle_options(team, options);
    struct job job = job_make(team, &settled);
    int format = NO_TRACE_FORMAT;
    bool ok = prepare(&job, &format, error) && run_driver(&job, format, error) &&
              (settled.is_dry_run || deliver(&job, error));

    job_free(&job);
    return ok;
}
