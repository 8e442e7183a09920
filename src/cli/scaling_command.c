#include "base/memory.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/study_call.h"
#include "views/output.h"
#include "views/scaling/code_losses_output.h"
#include "views/study/findings.h"
#include "views/study/study_output.h"

struct request {
    struct scaling_options options;
    int format; /* an enum scaling_format */
    const char *by;
    struct study_options study;
    int64_t top; /* or NOT_GIVEN */
    const char *output;
    struct vector paths;
};

#define OPTION(member) offsetof(struct scaling_options, member)
#define FIELD(member) offsetof(struct request, member)

const struct flag scaling_flags[] = {
    {"model", POP_MODEL_CHOICES, flag_choice, OPTION(model), "the POP hierarchy (default bsc)", 0},
    {"reference", "RESULT.h5", flag_text, OPTION(reference),
     "the run that the others are measured against (default: the fewest threads)", 0},
    {"scaling", SCALING_CHOICES, flag_choice, OPTION(kind),
     "weak if the problem grows with the threads; auto, the default, tells by the instructions", 0},
    {0},
};

static const struct flag output_flags[] = {
    {"by", "KEY", flag_text, FIELD(by),
     "rank code by the time that it loses: for traces each 'site' or 'function', and for profiles "
     "each region as this numeric metadata grows, such as 'ranks'",
     0},
    {"top", "N", flag_count, FIELD(top),
     "only N regions of profiles (default 10 in text and Markdown)", 0},
    {"to", SCALING_FORMAT_CHOICES, flag_choice, FIELD(format), "the form (default text)", 0},
    {"output", "FILE", flag_text, FIELD(output), "write to FILE and not to standard output", 'o'},
    {0},
};

static void print_notices(const struct scaling *scaling, const struct request *request)
{
    const char *const *warnings = scaling->warnings.items;

    for (size_t i = 0; i < scaling->warnings.count; i++) {
        text_print_notice(stderr, "warning: ", warnings[i]);
    }

    /* The other forms say themselves what was chosen. */
    if (request->format == SCALING_AS_CSV && request->options.kind == SCALING_AUTO) {
        char *caption = scaling_caption(scaling);
        text_print_notice(stderr, "", caption);
        free(caption);
    }
}

static bool write_table(const struct request *request, struct error *error)
{
    struct scaling scaling;
    struct code_losses losses = {0};
    struct output output;

    bool ok = scaling_load(&scaling, &request->paths, &request->options, error) &&
              (request->by == NULL || code_losses_load(&losses, &scaling, request->by, error)) &&
              output_open(&output, request->output, &request->paths, error);
    if (ok) {
        print_notices(&scaling, request);
        if (request->by != NULL) {
            code_losses_write(&losses, (enum scaling_format)request->format, output.stream);
        } else {
            scaling_write(&scaling, (enum scaling_format)request->format, output.stream);
        }
        ok = output_close(&output, true, error);
    }
    code_losses_free(&losses);
    scaling_free(&scaling);
    return ok;
}

static void print_study_notices(const struct study *study, const struct request *request)
{
    struct vector notes = VECTOR_OF(const char *);
    struct arena texts = {0};

    vector_append(&notes, study->timings.warnings.items, study->timings.warnings.count);
    if (request->format == SCALING_AS_CSV) {
        text_print_notice(stderr, "", study_caption(study, &texts));
        study_cautions(study, &notes, &texts);
    }
    for (size_t i = 0; i < notes.count; i++) {
        text_print_notice(stderr, "warning: ", *(const char **)vector_at(&notes, i));
    }
    vector_free(&notes);
    arena_free(&texts);
}

static bool write_study(const struct request *request, struct error *error)
{
    struct study study;
    struct output output;

    if (request->options.model != POP_BSC || request->options.reference != NULL) {
        return FAIL_USAGE(error, "--model and --reference do not apply to the regions of profiles");
    }

    bool ok = study_load(&study, &request->paths, &request->study,
                         (enum scaling_kind)request->options.kind, error) &&
              output_open(&output, request->output, &request->paths, error);
    if (ok) {
        print_study_notices(&study, request);
        study_write(&study, (enum scaling_format)request->format, request->top, output.stream);
        ok = output_close(&output, true, error);
    }
    study_free(&study);
    return ok;
}

static bool write_scaling(struct request *request, struct error *error)
{
    if (request->paths.count == 0) {
        return FAIL_USAGE(error, "name the results to compare: the .h5 files of 'reduce'");
    }

    struct result *first = result_open(*(const char **)request->paths.items, error);
    if (first == NULL) {
        return false;
    }

    bool is_profile = result_kind(first) == RESULT_PROFILE;
    result_close(first);
    request->study.timings.by = is_profile ? request->by : NULL;
    if (study_is_asked_for(&request->study) || request->top != NOT_GIVEN ||
        request->study.timings.derive.count > 0) {
        return is_profile
                   ? write_study(request, error)
                   : FAIL_USAGE(error,
                                "--predict, --metric, --derive, --inclusive, --where and --top "
                                "apply only to profiles");
    }
    return write_table(request, error) ||
           (is_profile && !error->is_usage &&
            FAIL(error, "%s; for the regions of profiles, give --by ranks", error->text));
}

static enum exit_status execute(struct arguments arguments)
{
    struct request request = {
        .study = study_options_make(), .top = NOT_GIVEN, .paths = VECTOR_OF(const char *)};
    const struct flag_group groups[] = {
        {"Options", scaling_flags, &request.options, NULL},
        {"For the regions of profiles", study_flags, &request.study, NULL},
        {"Output", output_flags, &request, NULL},
        {0},
    };
    struct error error;
    bool ok = command_help(&scaling_command, groups, arguments) ||
              (flags_parse(groups, arguments.count, arguments.words, &request.paths, &error) &&
               write_scaling(&request, &error));

    study_options_free(&request.study);
    vector_free(&request.paths);
    return command_finish(&scaling_command, ok, &error);
}

const struct command scaling_command = {
    .name = "scaling",
    .summary = "print the POP efficiency table across traces and Cube profiles",
    .usage = "RESULT.h5... [OPTION...]",
    .description = "Prints the POP efficiencies and scalabilities of several runs of one program,\n"
                   "ordered by their number of threads. With --by, profiles of several sizes show\n"
                   "which regions stop scaling, and how each grows.\n",
    .examples = "  shardprof scaling run-*.h5\n"
                "  shardprof scaling run-*.h5 --by site\n"
                "  shardprof scaling study.h5 --by ranks --predict 4096\n"
                "  shardprof scaling run-*.h5 --model additive --scaling weak --to markdown\n"
                "  shardprof scaling run-*.h5 --reference run-48.h5 --to csv -o scaling.csv\n",
    .execute = execute,
};
