#include "base/text.h"
#include "cli/commands.h"
#include "views/compare/comparison_output.h"
#include "views/compare/load.h"
#include "views/compare/wording.h"
#include "views/output.h"
#include "views/report/report.h"
#include "views/trace/pop.h"

#define DEFAULT_CONFIDENCE 95

struct request {
    struct comparison_options options;
    struct comparison_style style;
    const char *output;
    struct vector paths;
    int64_t old_count; /* of the paths before --against, or NOT_GIVEN */
    bool has_regressed;
};

static bool parse_where(const struct flag *flag, const char *value, void *field,
                        struct error *error)
{
    struct vector *where = field;

    return flag_texts(flag, value, &where[SIDE_OLD], error) &&
           flag_texts(flag, value, &where[SIDE_NEW], error);
}

/* Its field is the whole request. The operands that follow are NEW too. */
static bool parse_against(const struct flag *flag, const char *value, void *field,
                          struct error *error)
{
    struct request *request = field;

    if (request->old_count == NOT_GIVEN) {
        request->old_count = (int64_t)request->paths.count;
    }
    return flag_texts(flag, value, &request->paths, error);
}

static bool parse_confidence(const struct flag *flag, const char *value, void *field,
                             struct error *error)
{
    const double *percent = field;

    return (flag_real(flag, value, field, error) && *percent >= 50 && *percent < 100) ||
           FAIL_USAGE(error, "a percentage from 50 to below 100");
}

#define FIELD(member) offsetof(struct request, member)

static const struct flag gate_flags[] = {
    {"against", "NEW.h5", parse_against, 0,
     "the results before this are runs of the old program, and all after it of the new", 0},
    {"delta-pct-thresh", "PERCENT", flag_real, FIELD(options.percent),
     "a change must exceed this (default 5; for Swift 0.01)", 0},
    {"delta-usec-thresh", "MICROSECONDS", flag_real, FIELD(options.microseconds),
     "that of a time must exceed this too (for Swift 100000; elsewhere, by default, what is "
     "under 1% of the run is ignored)",
     0},
    {"confidence", "PERCENT", parse_confidence, FIELD(options.confidence),
     "with three runs or more on each side, how sure it must be that no change is noise (default "
     "95)",
     0},
    {"select-stat", "PATTERN", flag_patterns, FIELD(options.selected),
     "only rows whose name or metric holds this PCRE2 pattern; may be repeated", 0},
    {"where", "KEY=VALUE", parse_where, FIELD(options.where),
     "only the runs of a profile that have this metadata; may be repeated", 0},
    {"old-where", "KEY=VALUE", flag_texts, FIELD(options.where[SIDE_OLD]),
     "the same, for OLD alone", 0},
    {"new-where", "KEY=VALUE", flag_texts, FIELD(options.where[SIDE_NEW]),
     "the same, for NEW alone", 0},
    {"group-by", "KEY", flag_texts, FIELD(options.group_by),
     "compare only runs that agree in this metadata; may be repeated", 0},
    {"derive", "'NAME = FORMULA'", flag_texts, FIELD(options.derive),
     "a further metric of profiles, as for 'show'; may be repeated", 0},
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

/* A run that is named twice would make the noise look smaller than it is. */
static bool check_distinct(const struct vector *paths, struct error *error)
{
    struct string_set seen = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < paths->count; i++) {
        const char *path = *(const char **)vector_at(paths, i);

        ok = string_set_intern(&seen, path, strlen(path)) == i ||
             FAIL_USAGE(error, "%s is named twice on one side", path);
    }
    string_set_free(&seen);
    return ok;
}

static bool take_sides(struct request *request, struct error *error)
{
    const struct vector *paths = &request->paths;
    struct vector *files = request->options.files;
    size_t old_count = request->old_count != NOT_GIVEN ? (size_t)request->old_count : 1;

    if (request->old_count == NOT_GIVEN && paths->count != SIDE_COUNT) {
        return FAIL_USAGE(error, "name two results, the old one first, or OLD... --against NEW...");
    }
    if (old_count == 0) {
        return FAIL_USAGE(error, "name the old results before --against");
    }
    vector_append(&files[SIDE_OLD], paths->items, old_count);
    vector_append(&files[SIDE_NEW], vector_at(paths, old_count), paths->count - old_count);
    return check_distinct(&files[SIDE_OLD], error) && check_distinct(&files[SIDE_NEW], error);
}

static void print_notices(const struct comparison *comparison, int format)
{
    struct vector rule = VECTOR_OF(char);

    for (size_t i = 0; i < comparison->warnings.count; i++) {
        text_print_notice(stderr, "warning: ", *(const char **)vector_at(&comparison->warnings, i));
    }

    /* The other forms say this themselves. */
    if (format == COMPARISON_AS_CSV && comparison->tested_count == 0) {
        append_noise_rule(&rule, comparison);
        text_print_notice(stderr, "", text_string(&rule));
    }
    vector_free(&rule);
}

static bool compare(struct request *request, struct error *error)
{
    struct comparison comparison;
    struct output output;
    bool ok = comparison_load(&comparison, &request->options, error) &&
              output_open(&output, request->output, &request->paths, error);

    if (ok) {
        print_notices(&comparison, request->style.format);
        if (request->style.format == COMPARISON_AS_HTML) {
            report_write_comparison(&comparison, output.stream);
        } else {
            comparison_write(&comparison, &request->style, output.stream);
        }
        request->has_regressed = comparison.counts[CHANGE_REGRESSED] > 0;
        ok = output_close(&output, true, error);
    }
    comparison_free(&comparison);
    return ok;
}

static enum exit_status execute(struct arguments arguments)
{
    struct request request = {
        .options = {.files = {VECTOR_OF(const char *), VECTOR_OF(const char *)},
                    .where = {VECTOR_OF(const char *), VECTOR_OF(const char *)},
                    .group_by = VECTOR_OF(const char *),
                    .derive = VECTOR_OF(const char *),
                    .confidence = DEFAULT_CONFIDENCE,
                    .percent = NOT_GIVEN,
                    .microseconds = NOT_GIVEN,
                    .model = NOT_GIVEN},
        .style = {.top = NOT_GIVEN},
        .paths = VECTOR_OF(const char *),
        .old_count = NOT_GIVEN,
    };
    const struct flag_group groups[] = {
        {"What counts", gate_flags, &request, NULL},
        {"What is listed", listing_flags, &request, NULL},
        {0},
    };
    struct error error;
    bool ok = command_help(&compare_command, groups, arguments) ||
              (flags_parse(groups, arguments.count, arguments.words, &request.paths, &error) &&
               take_sides(&request, &error) && compare(&request, &error));

    patterns_free(&request.options.selected);
    for (int side = 0; side < SIDE_COUNT; side++) {
        vector_free(&request.options.files[side]);
        vector_free(&request.options.where[side]);
    }
    vector_free(&request.options.group_by);
    vector_free(&request.options.derive);
    vector_free(&request.paths);
    return ok && request.has_regressed ? STATUS_REGRESSION
                                       : command_finish(&compare_command, ok, &error);
}

const struct command compare_command = {
    .name = "compare",
    .summary = "say what changed between two results, and fail on a regression",
    .usage = "OLD.h5... [--against] NEW.h5... [OPTION...]",
    .description =
        "Compares two results of one kind; for Swift, OLD may be a CSV baseline. Exits\n"
        "with status 3 if a cost rose or an efficiency fell by more than the thresholds\n"
        "and, with three runs or more on each side, by more than the noise.\n",
    .examples = "  shardprof compare before.h5 after.h5\n"
                "  shardprof compare before.h5 after.h5 --delta-pct-thresh 10 --to markdown\n"
                "  shardprof compare old-*.h5 --against new-*.h5 --to junit -o compare.xml\n"
                "  shardprof compare baseline.csv build.h5 --select-stat '^Sema\\.'\n",
    .execute = execute,
};
