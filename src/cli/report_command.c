#include "cli/commands.h"
#include "cli/study_call.h"
#include "views/output.h"
#include "views/report/report.h"

struct request {
    struct scaling_options options;
    struct study_options study;
    const char *output;
    struct vector paths;
};

static const struct flag page_flags[] = {
    {"output", "REPORT.html", flag_text, offsetof(struct request, output),
     "the page; - is standard output", 'o'},
    {"by", "KEY", flag_text, offsetof(struct request, study.timings.by),
     "draw how the regions of profiles scale with this numeric metadata (default ranks)", 0},
    {0},
};

static bool write_page(const struct request *request, struct error *error)
{
    struct report report;
    struct output output;

    if (request->paths.count == 0) {
        return FAIL_USAGE(error, "name the results to report on: the .h5 files of 'reduce'");
    }
    if (request->output == NULL) {
        return FAIL_USAGE(error, "name the page to write, with -o REPORT.html");
    }

    bool ok = report_load(&report, &request->paths, &request->options, &request->study, error) &&
              output_open(&output, request->output, &request->paths, error) &&
              output_close(&output, report_write(&report, output.stream, error), error);
    report_free(&report);
    return ok;
}

static enum exit_status execute(struct arguments arguments)
{
    struct request request = {.study = study_options_make(), .paths = VECTOR_OF(const char *)};
    const struct flag_group groups[] = {
        {"Options", page_flags, &request, NULL},
        {"For traces", scaling_flags, &request.options, NULL},
        {"For the scaling of profiles", study_flags, &request.study, NULL},
        {0},
    };
    struct error error;
    bool ok = command_help(&report_command, groups, arguments) ||
              (flags_parse(groups, arguments.count, arguments.words, &request.paths, &error) &&
               write_page(&request, &error));

    study_options_free(&request.study);
    vector_free(&request.paths);
    return command_finish(&report_command, ok, &error);
}

const struct command report_command = {
    .name = "report",
    .summary = "write a web page that shows where the time went",
    .usage = "RESULT.h5... -o REPORT.html [OPTION...]",
    .description = "Writes one self-contained page, to open in a browser, print or mail. Several\n"
                   "traces also get their scaling table and plots.\n",
    .examples = "  shardprof report run.h5 -o report.html\n"
                "  shardprof report run-*.h5 --model additive --scaling weak -o scaling.html\n"
                "  shardprof report study.h5 --by ranks --predict 4096 -o study.html\n",
    .execute = execute,
};
