#include "cli/commands.h"
#include "cli/view_call.h"
#include "views/formats/perun/summary.h"
#include "views/trace/pop.h"

/* One "summary" for each kind of result. */
static const struct view *const views[] = {
    &trace_summary_view,
    &profile_summary_view,
    &table_view,
    NULL,
};

static const struct flag trace_summary_flags[] = {
    {"model", POP_MODEL_CHOICES, flag_choice, offsetof(struct view_options, model),
     "the POP hierarchy (default bsc)", 0},
    {0},
};

static bool show(struct view_call *call, const struct flag_group *groups,
                 struct arguments arguments, struct error *error)
{
    call->options.model = NOT_GIVEN;
    if (!view_call_parse(call, groups, arguments, 2, error)) {
        return false;
    }
    call->options.has_model = call->options.model != NOT_GIVEN;
    if (!call->options.has_model) {
        call->options.model = POP_BSC;
    }

    call->to = "summary";
    if (call->operands.count == 2) {
        call->to = "table";
        call->options.table = *(const char **)vector_last(&call->operands);
    }
    return view_call_write(call, views, error);
}

static enum exit_status execute(struct arguments arguments)
{
    struct view_call call = view_call_make();
    const struct flag_group groups[] = {
        {"Rows", row_flags, &call.options, NULL},
        {"For the summary of a trace", trace_summary_flags, &call.options, NULL},
        {"For a profile", call_tree_flags, &call.options, NULL},
        {"For the summary of Perun profiles", perun_summary_flags, &call.options, NULL},
        {0},
    };
    struct error error;
    bool ok =
        command_help(&show_command, groups, arguments) || show(&call, groups, arguments, &error);

    view_call_free(&call);
    return command_finish(&show_command, ok, &error);
}

const struct command show_command = {
    .name = "show",
    .summary = "say where the time went, or print one table",
    .usage = "RESULT.h5 [TABLE] [OPTION...]",
    .description = "Prints a summary of a result on one screen, or one of its tables in human\n"
                   "units. A table of the ranks' groups is joined, with a rank column.\n",
    .examples = "  shardprof show run.h5\n"
                "  shardprof show run.h5 calls --sort total_ns --top 10\n"
                "  shardprof show run.h5 regions --rank 3\n"
                "  shardprof show tau.h5 --metric PAPI_L1_DCM --depth 4 --min-percent 0.5\n"
                "  shardprof show study.h5 --where cluster=quartz --group-by ranks --per-rank\n",
    .execute = execute,
};
