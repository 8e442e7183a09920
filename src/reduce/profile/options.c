#include "reduce/profile/options.h"

#include "base/text.h"

static bool parse_format(const struct flag *flag, const char *value, void *field,
                         struct error *error)
{
    int *format = field;

    (void)flag;
    *format = format_find(value);
    if (*format != NO_FORMAT) {
        return true;
    }

    struct vector names = VECTOR_OF(char);
    for (int i = 0; formats[i] != NULL; i++) {
        text_printf(&names, "%s%s", i > 0 ? ", " : "", formats[i]->name);
    }
    error_set(error, "one of %s", text_string(&names));
    vector_free(&names);
    return false;
}

static bool parse_divisor(const struct flag *flag, const char *value, void *field,
                          struct error *error)
{
    return (flag_real(flag, value, field, error) && *(double *)field > 0) ||
           FAIL(error, "a number above 0");
}

#define FIELD(member) offsetof(struct profile_options, member)

static const struct flag profile_flags[] = {
    {"format", "NAME", parse_format, FIELD(format),
     "read the files named as this format, and search directories for it alone", 0},
    {"skip-bad-files", NULL, flag_switch, FIELD(skips_bad_files),
     "leave out empty and damaged files, and list them in /warnings", 0},
    {"select-metric", "PATTERN", flag_patterns, FIELD(selected_metrics),
     "keep only metrics whose name holds this PCRE2 pattern; may be repeated", 0},
    {"exclude-region", "PATTERN", flag_patterns, FIELD(shared.excluded_regions),
     "leave out PAPI regions whose name holds this PCRE2 pattern; may be repeated", 0},
    {"merge-by", "sum|min|max", flag_choice, FIELD(shared.merge_by),
     "how threads, ranks and runs combine where a metric could be summed (default sum)", 0},
    {"divide-by", "NUMBER", parse_divisor, FIELD(shared.divide_by),
     "divide every value, say by the number of repetitions", 0},
    {0},
};

struct profile_options profile_options_make(void)
{
    struct profile_options options = {.format = NO_FORMAT, .shared.divide_by = 1};

    for (int i = 0; formats[i] != NULL; i++) {
        options.own[i] = formats[i]->create_options != NULL ? formats[i]->create_options() : NULL;
    }
    return options;
}

void profile_options_free(struct profile_options *options)
{
    for (int i = 0; formats[i] != NULL; i++) {
        if (options->own[i] != NULL) {
            formats[i]->destroy_options(options->own[i]);
            options->own[i] = NULL;
        }
    }
    patterns_free(&options->selected_metrics);
    patterns_free(&options->shared.excluded_regions);
}

void profile_options_flags(struct profile_options *options, struct flag_group *groups)
{
    *groups++ = (struct flag_group){"For profiles", profile_flags, options, &options->given_flag};
    for (int i = 0; formats[i] != NULL; i++) {
        if (formats[i]->flags != NULL) {
            *groups++ = (struct flag_group){formats[i]->flags_title, formats[i]->flags,
                                            options->own[i], &options->given_own_flag[i]};
        }
    }
}

const char *profile_options_given(const struct profile_options *options)
{
    for (int i = 0; formats[i] != NULL; i++) {
        if (options->given_own_flag[i] != NULL) {
            return options->given_own_flag[i];
        }
    }
    return options->given_flag;
}

struct format_options profile_options_of(const struct profile_options *options, int format)
{
    struct format_options result = options->shared;

    result.own = options->own[format];
    return result;
}

bool profile_options_check(const struct profile_options *options, uint32_t found,
                           struct error *error)
{
    for (int i = 0; formats[i] != NULL; i++) {
        const char *flag = options->given_own_flag[i];

        if (options->shared.excluded_regions.count > 0 && strcmp(formats[i]->name, "papi") == 0) {
            flag = "exclude-region";
        }
        if (flag != NULL && (found & 1U << i) == 0) {
            return FAIL_USAGE(error, "--%s is for the format %s, which no input has", flag,
                              formats[i]->name);
        }
    }
    return true;
}
