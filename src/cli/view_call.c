#include "cli/view_call.h"

#include "base/memory.h"
#include "views/output.h"

/* These choose the view and its destination, so every view takes them. */
#define COMMAND_FLAGS "to output"

const struct flag row_flags[] = {
    {"top", "N", flag_count, offsetof(struct view_options, top),
     "only the first N rows of the table, or of each list in a summary", 0},
    {"rank", "R", flag_count, offsetof(struct view_options, rank), "only rank R, from 0", 0},
    {"sort", "COLUMN", flag_text, offsetof(struct view_options, sort),
     "order a table by COLUMN: largest number first, or texts from A to Z", 0},
    {"reverse", NULL, flag_switch, offsetof(struct view_options, reverse), "sort the other way", 0},
    {0},
};

const struct flag call_tree_flags[] = {
    {"metric", "NAME", flag_text, offsetof(struct view_options, metric),
     "this metric, and not the one most like wall time", 0},
    {"depth", "N", flag_count, offsetof(struct view_options, depth), "only the first N levels", 0},
    {"min-percent", "P", flag_real, offsetof(struct view_options, min_percent),
     "only the nodes that take P% of the total or more", 0},
    {"run", "N", flag_count, offsetof(struct view_options, run), "only run N of the runs table", 0},
    {"where", "KEY=VALUE", flag_texts, offsetof(struct view_options, where),
     "only the runs with this metadata; may be repeated", 0},
    {"group-by", "KEY", flag_texts, offsetof(struct view_options, group_by),
     "the mean run for each value of this metadata, side by side; may be repeated", 0},
    {"derive", "'NAME = FORMULA'", flag_texts, offsetof(struct view_options, derive),
     "a further metric, from the combined values of others and + - * / ( ); may be repeated", 0},
    {"per-rank", NULL, flag_switch, offsetof(struct view_options, per_rank),
     "the mean of a run's ranks, and not their sum", 0},
    {0},
};

struct view_call view_call_make(void)
{
    return (struct view_call){
        .options = {.top = NOT_GIVEN,
                    .color_by = NOT_GIVEN,
                    .rank = NOT_GIVEN,
                    .depth = NOT_GIVEN,
                    .min_percent = NOT_GIVEN,
                    .run = NOT_GIVEN,
                    .where = VECTOR_OF(const char *),
                    .group_by = VECTOR_OF(const char *),
                    .derive = VECTOR_OF(const char *)},
        .operands = VECTOR_OF(const char *),
        .given = VECTOR_OF(const char *),
    };
}

void view_call_free(struct view_call *call)
{
    vector_free(&call->options.where);
    vector_free(&call->options.group_by);
    vector_free(&call->options.derive);
    vector_free(&call->operands);
    vector_free(&call->given);
    lnt_options_free(&call->options.lnt);
}

/* A group tells of one flag that was given, so here each flag is a group of its own. */
static bool parse_noting_flags(struct view_call *call, const struct flag_group *groups,
                               struct arguments arguments, struct error *error)
{
    size_t count = 0;

    for (const struct flag_group *group = groups; group->flags != NULL; group++) {
        for (const struct flag *flag = group->flags; flag->name != NULL; flag++) {
            count++;
        }
    }

    struct flag(*tables)[2] = allocate(count, sizeof *tables);
    struct flag_group *singles = allocate(count + 1, sizeof *singles);
    vector_resize(&call->given, count);
    for (size_t i = 0; groups->flags != NULL; groups++) {
        for (const struct flag *flag = groups->flags; flag->name != NULL; flag++, i++) {
            tables[i][0] = *flag;
            singles[i] = (struct flag_group){.flags = tables[i],
                                             .options = groups->options,
                                             .given = vector_at(&call->given, i)};
        }
    }

    bool ok = flags_parse(singles, arguments.count, arguments.words, &call->operands, error);
    free(singles);
    free(tables);
    return ok;
}

bool view_call_parse(struct view_call *call, const struct flag_group *groups,
                     struct arguments arguments, size_t most_operands, struct error *error)
{
    if (!parse_noting_flags(call, groups, arguments, error)) {
        return false;
    }
    call->options.destination = call->output;
    if (call->operands.count > most_operands) {
        return FAIL_USAGE(error, "unexpected argument '%s'",
                          *(const char **)vector_at(&call->operands, most_operands));
    }
    return call->operands.count > 0 || FAIL_USAGE(error, "name a result: the .h5 file of 'reduce'");
}

static bool has_word(const char *words, const char *word)
{
    while (*words != '\0') {
        size_t length = strcspn(words, " ");
        if (length == strlen(word) && strncmp(words, word, length) == 0) {
            return true;
        }
        words += length + (words[length] == ' ');
    }
    return false;
}

static bool check_flags(const struct view_call *call, const struct view *view, const char *kind,
                        struct error *error)
{
    const char *const *given = call->given.items;

    for (size_t i = 0; i < call->given.count; i++) {
        if (given[i] != NULL && !has_word(view->flags, given[i]) &&
            !has_word(COMMAND_FLAGS, given[i])) {
            return FAIL_USAGE(error, "--%s does not apply to the %s view of a %s", given[i],
                              view->name, kind);
        }
    }
    return true;
}

static bool write_view(const struct view_call *call, const struct view *const *views,
                       struct result *result, struct error *error)
{
    enum result_kind kind = result_kind(result);
    struct output output;

    while (*views != NULL &&
           (strcmp((*views)->name, call->to) != 0 || ((*views)->kinds & (1U << kind)) == 0)) {
        views++;
    }
    if (*views == NULL) {
        return FAIL_USAGE(error, "%s: holds a %s, which has no %s view", result_path(result),
                          catalog_kind_name(kind), call->to);
    }
    return check_flags(call, *views, catalog_kind_name(kind), error) &&
           output_open(&output, call->output, &call->operands, error) &&
           output_close(&output, (*views)->write(result, &call->options, output.stream, error),
                        error);
}

bool view_call_write(const struct view_call *call, const struct view *const *views,
                     struct error *error)
{
    struct result *result = result_open(*(const char **)call->operands.items, error);
    bool ok = result != NULL && write_view(call, views, result, error);

    result_close(result);
    return ok;
}
