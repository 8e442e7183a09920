#include "base/text.h"
#include "cli/commands.h"
#include "views/compare/comparison_output.h"
#include "views/compare/load.h"
#include "views/output.h"
#include "views/trace/pop.h"

struct request {
    struct comparison_options options;
    struct comparison_style style;
    const char *output;
    struct vector paths;
    bool has_regressed;
};

static bool parse_where(const struct flag *flag, const char *value, void *field,
                        struct error *error)
{
    struct vector *where = field;

    return flag_texts(flag, value, &where[SIDE_OLD], error) &&
           flag_texts(flag, value, &where[SIDE_NEW], error);
}

#define FIELD(member) offsetof(struct request, member)

static const struct flag gate_flags[] = {
    {"delta-pct-thresh", "PERCENT", flag_real, FIELD(options.percent),
     "a change must exceed this (default 5; for Swift 0.01)", 0},
    {"delta-usec-thresh", "MICROSECONDS", flag_real, FIELD(options.microseconds),
     "that of a time must exceed this too (for Swift 100000; elsewhere, by default, what is "
     "under 1% of the run is ignored)",
     0},
    {"select-stat", "PATTERN", flag_patterns, FIELD(options.selected),
     "only rows whose name or metric holds this PCRE2 pattern; may be repeated", 0},
    {"where", "KEY=VALUE", parse_where, FIELD(options.where),
     "only the runs of a profile that have this metadata; may be repeated", 0},
    {"old-where", "KEY=VALUE", flag_texts, FIELD(options.where[SIDE_OLD]),
     "the same, for OLD alone", 0},
    {"new-where", "KEY=VALUE", flag_texts, FIELD(options.where[SIDE_NEW]),
     "the same, for NEW alone", 0},
    {"model", POP_MODEL_CHOICES, flag_choice, FIELD(options.model),
     "the POP hierarchy, for traces (default bsc)", 0},
    {0},
};

static const struct flag listing_flags[] = {
    {"sort", CHANGE_ORDER_CHOICES, flag_choice, FIELD(options.order),
     "the largest first, or names from A to Z (default impact: the effect on the run)", 0},
    {"reverse", NULL, flag_switch, FIELD(options.reverse), "sort the other way", 0},
    {"top", "N", flag_count, FIELD(style.top),
     "only N rows of each status (default 20 in text and Markdown)", 0},
    {"include-unchanged", NULL, flag_switch, FIELD(style.includes_unchanged),
     "list every row, also those within the thresholds", 0},
    {"to", COMPARISON_FORMAT_CHOICES, flag_choice, FIELD(style.format), "the form (default text)",
     0},
    {"output", "FILE", flag_text, FIELD(output), "write to FILE and not to standard output", 'o'},
    {0},
};

static bool compare(struct request *request, struct error *error)
{
    struct comparison comparison;
    struct output output;

    if (request->paths.count != SIDE_COUNT) {
        return FAIL_USAGE(error, "name two results, the old one first");
    }
    memcpy(request->options.paths, request->paths.items, sizeof request->options.paths);

    bool ok = comparison_load(&comparison, &request->options, error) &&
              output_open(&output, request->output, &request->paths, error);
    if (ok) {
        for (size_t i = 0; i < comparison.warnings.count; i++) {
            text_print_notice(stderr,
                              "warning: ", *(const char **)vector_at(&comparison.warnings, i));
        }
        comparison_write(&comparison, &request->style, output.stream);
        request->has_regressed = comparison.counts[CHANGE_REGRESSED] > 0;
        ok = output_close(&output, true, error);
    }
    comparison_free(&comparison);
    return ok;
}

static enum exit_status execute(struct arguments arguments)
{
    struct request request = {
        .options = {.where = {VECTOR_OF(const char *), VECTOR_OF(const char *)},
                    .percent = NOT_GIVEN,
                    .microseconds = NOT_GIVEN,
                    .model = NOT_GIVEN},
        .style = {.top = NOT_GIVEN},
        .paths = VECTOR_OF(const char *),
    };
    const struct flag_group groups[] = {
        {"What counts", gate_flags, &request, NULL},
        {"What is listed", listing_flags, &request, NULL},
        {0},
    };
    struct error error;
    bool ok = command_help(&compare_command, groups, arguments) ||
              (flags_parse(groups, arguments.count, arguments.words, &request.paths, &error) &&
               compare(&request, &error));

    patterns_free(&request.options.selected);
    vector_free(&request.options.where[SIDE_OLD]);
    vector_free(&request.options.where[SIDE_NEW]);
    vector_free(&request.paths);
    return ok && request.has_regressed ? STATUS_REGRESSION
                                       : command_finish(&compare_command, ok, &error);
}

const struct command compare_command = {
    .name = "compare",
    .summary = "say what changed between two results, and fail on a regression",
    .usage = "OLD.h5 NEW.h5 [OPTION...]",
    .description =
        "Compares two results of one kind; for Swift, OLD may be a CSV baseline. Exits\n"
        "with status 3 if a cost rose or an efficiency fell by more than the thresholds.\n",
    .examples = "  shardprof compare before.h5 after.h5\n"
                "  shardprof compare before.h5 after.h5 --delta-pct-thresh 10 --to markdown\n"
                "  shardprof compare baseline.csv build.h5 --select-stat '^Sema\\.'\n",
    .execute = execute,
};
