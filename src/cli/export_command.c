#include "base/text.h"
#include "cli/commands.h"
#include "cli/view_call.h"
#include "views/formats/htgs/dot.h"

/* The values of --to. Views of one name, for different kinds of result, stand together. */
/* clang-format off */
static const struct view *const targets[] = {
    &csv_view,
    &json_view,
    &hatchet_view,
    &caliper_json_view,
    &folded_view,
    &dot_view,
    &job_catapult_view,
    &region_catapult_view,
    &lnt_view,
    &baseline_view,
    &perun_view,
    NULL,
};
/* clang-format on */

static const struct flag export_flags[] = {
    {"to", "FORMAT", flag_text, offsetof(struct view_call, to), "one of the formats below", 0},
    {"table", "TABLE", flag_text, offsetof(struct view_call, options.table),
     "for csv and json: this table, and not a profile's call tree", 0},
    {"output", "FILE", flag_text, offsetof(struct view_call, output),
     "write to FILE and not to standard output", 'o'},
    {0},
};

static bool check_target(const char *name, struct error *error)
{
    struct vector names = VECTOR_OF(char);
    bool is_known = false;

    for (const struct view *const *target = targets; *target != NULL; target++) {
        if (target == targets || strcmp(target[-1]->name, (*target)->name) != 0) {
            text_printf(&names, "%s%s", target != targets ? ", " : "", (*target)->name);
        }
        is_known |= name != NULL && strcmp((*target)->name, name) == 0;
    }
    if (name == NULL) {
        error_set_usage(error, "name a format with --to: %s", text_string(&names));
    } else if (!is_known) {
        error_set_usage(error, "--to takes one of %s, not '%s'", text_string(&names), name);
    }
    vector_free(&names);
    return is_known;
}

/* Without --table, csv and json are those of a profile's call tree. */
static bool export(const struct view_call *call, struct error *error)
{
    const struct view *views[2 + COUNT_OF(targets)] = {&tree_csv_view, &tree_json_view};

    if (call->options.table != NULL && call->options.group_by.count > 0) {
        return FAIL_USAGE(error, "--group-by sets call trees side by side; leave out --table");
    }
    memcpy(views + 2, targets, sizeof targets);
    return view_call_write(call, call->options.table != NULL ? targets : views, error);
}

static void print_targets(void)
{
    puts("\nFormats:");
    for (const struct view *const *target = targets; *target != NULL; target++) {
        printf("  %-12s %s\n", (*target)->name, (*target)->summary);
    }
}

static enum exit_status execute(struct arguments arguments)
{
    struct view_call call = view_call_make();
    const struct flag_group groups[] = {
        {"Options", export_flags, &call, NULL},
        {"Rows", row_flags, &call.options, NULL},
        {"For a profile", call_tree_flags, &call.options, NULL},
        {"For dot of an HTGS task graph", htgs_dot_flags, &call.options, NULL},
        {"For lnt", lnt_flags, &call.options.lnt, NULL},
        {0},
    };
    struct error error;
    bool ok = true;

    if (command_help(&export_command, groups, arguments)) {
        print_targets();
    } else {
        ok = view_call_parse(&call, groups, arguments, 1, &error) &&
             check_target(call.to, &error) && export(&call, &error);
    }
    view_call_free(&call);
    return command_finish(&export_command, ok, &error);
}

const struct command export_command = {
    .name = "export",
    .summary = "write a result in a form that other programs read",
    .usage = "RESULT.h5 --to FORMAT [--table TABLE] [-o FILE] [OPTION...]",
    .description = "Writes a result for other programs, with every digit. A table of the ranks'\n"
                   "groups is joined, with a rank column.\n",
    .examples = "  shardprof export run.h5 --to csv --table regions -o regions.csv\n"
                "  shardprof export run.h5 --to json --table calls --sort total_ns --top 10\n"
                "  shardprof export tau.h5 --to folded | flamegraph.pl > flame.svg\n"
                "  shardprof export tau.h5 --to dot --min-percent 2 | dot -Tsvg > tree.svg\n"
                "  shardprof export study.h5 --to csv --metric time --group-by ranks --per-rank\n",
    .execute = execute,
};
