#include "base/memory.h"
#include "base/text.h"
#include "cli/commands.h"
#include "views/output.h"
#include "views/scaling/code_losses_output.h"

struct request {
    struct scaling_options options;
    int format; /* an enum scaling_format */
    const char *by;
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
    {"by", "site|function", flag_text, FIELD(by),
     "rank the MPI call sites, or the OpenMP functions, by the time that they lose", 0},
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

    if (request->paths.count == 0) {
        return FAIL_USAGE(error, "name the results to compare: the .h5 files of 'reduce'");
    }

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

static enum exit_status execute(struct arguments arguments)
{
    struct request request = {.paths = VECTOR_OF(const char *)};
    const struct flag_group groups[] = {
        {"Options", scaling_flags, &request.options, NULL},
        {"Output", output_flags, &request, NULL},
        {0},
    };
    struct error error;
    bool ok = command_help(&scaling_command, groups, arguments) ||
              (flags_parse(groups, arguments.count, arguments.words, &request.paths, &error) &&
               write_table(&request, &error));

    vector_free(&request.paths);
    return command_finish(&scaling_command, ok, &error);
}

const struct command scaling_command = {
    .name = "scaling",
    .summary = "print the POP efficiency table across traces and Cube profiles",
    .usage = "RESULT.h5... [OPTION...]",
    .description = "Prints the POP efficiencies and scalabilities of several runs of one program,\n"
                   "ordered by their number of threads.\n",
    .examples = "  shardprof scaling run-*.h5\n"
                "  shardprof scaling run-*.h5 --by site\n"
                "  shardprof scaling run-*.h5 --model additive --scaling weak --to markdown\n"
                "  shardprof scaling run-*.h5 --reference run-48.h5 --to csv -o scaling.csv\n",
    .execute = execute,
};
