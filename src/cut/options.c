#include "cut/options.h"

#include "base/units.h"
#include "cut/kept_ranks.h"
#include "cut/outputs.h"

static bool flag_ranks(const struct flag *flag, const char *value, void *field, struct error *error)
{
    return flag_text(flag, value, field, error) &&
           (rank_list_is_valid(value) || FAIL(error, "ranks and ranges of them, such as 0,4-7"));
}

static bool flag_duration(const struct flag *flag, const char *value, void *field,
                          struct error *error)
{
    struct duration_option *duration = field;

    (void)flag;
    duration->is_given = true;
    return parse_duration(value, &duration->nanoseconds) ||
           FAIL(error, "a time with its unit, such as 10ms");
}

#define FIELD(member) offsetof(struct cut_options, member)

static const struct flag own_flags[] = {
    {"output", "FILE", flag_text, FIELD(reading.output),
     "the .prv or .prv.gz to write; its .pcf and .row go beside it", 'o'},
    {"ranks", "LIST", flag_ranks, FIELD(ranks), "only these ranks, from 0, such as 0,4-7", 0},
    {"min-burst", "TIME", flag_duration, FIELD(min_burst),
     "only the Running states of at least this length, with their counters", 0},
    {0},
};

struct cut_options cut_options_make(void)
{
    struct cut_options options = {.reading = reduce_options_make()};

    options.reading.trace.skips_replay = true;
    return options;
}

void cut_options_free(struct cut_options *options)
{
    reduce_options_free(&options->reading);
}

void cut_options_flags(struct cut_options *options, struct cut_flags *flags)
{
    static const char *const names[COUNT_OF(flags->shared)][MOST_SHARED_FLAGS] = {
        {"skip-bad-lines", "application"},
        {"memory", "scratch", "quiet"},
    };
    struct reduce_options *reading = &options->reading;
    struct reduce_flags of_reduce = reduce_options_flags(reading);

    *flags = (struct cut_flags){
        .groups = {
            {"Options", own_flags, options, NULL},
            {"For a part of the trace", window_flags, &reading->trace.window, NULL},
            {"For reading", flags->shared[0], &reading->trace, NULL},
            {"For the job", flags->shared[1], reading, NULL},
        }};
    for (size_t list = 0; list < COUNT_OF(names); list++) {
        for (size_t i = 0; i < MOST_SHARED_FLAGS && names[list][i] != NULL; i++) {
            const struct flag_group *group = NULL;
            flags->shared[list][i] = *flags_find(of_reduce.groups, names[list][i], &group);
        }
    }
}

bool cut_options_check(const struct cut_options *options, struct error *error)
{
    const struct reduce_options *reading = &options->reading;

    if (reading->inputs.count == 0) {
        return FAIL_USAGE(error, "cut needs a trace");
    }
    if (reading->output == NULL) {
        return FAIL_USAGE(error, "cut needs an output: -o FILE.prv");
    }
    return output_name_is_valid(reading->output) ||
           FAIL_USAGE(error, "%s: Paraver opens only a name that ends in .prv or .prv.gz",
                      reading->output);
}
