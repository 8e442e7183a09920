#include "cli/study_call.h"

static bool parse_run_size(const struct flag *flag, const char *value, void *field,
                           struct error *error)
{
    return (flag_real(flag, value, field, error) && *(const double *)field > 0) ||
           FAIL_USAGE(error, "a number above 0");
}

#define OPTION(member) offsetof(struct study_options, member)

const struct flag study_flags[] = {
    {"predict", "N", parse_run_size, OPTION(predict),
     "name the regions that will dominate at size N; needs runs of four sizes", 0},
    {"metric", "NAME", flag_text, OPTION(timings.metric),
     "this metric, and not the one most like wall time", 0},
    {"derive", "'NAME = FORMULA'", flag_texts, OPTION(timings.derive),
     "a further metric, as for 'show'; may be repeated", 0},
    {"inclusive", NULL, flag_switch, OPTION(timings.inclusive),
     "count a region's callees as part of it", 0},
    {"where", "KEY=VALUE", flag_texts, OPTION(timings.where),
     "only the runs with this metadata; may be repeated", 0},
    {0},
};

struct study_options study_options_make(void)
{
    return (struct study_options){
        .timings = {.where = VECTOR_OF(const char *), .derive = VECTOR_OF(const char *)}};
}

void study_options_free(struct study_options *options)
{
    vector_free(&options->timings.where);
    vector_free(&options->timings.derive);
}
