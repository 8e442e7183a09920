#include "cli/commands.h"
#include "cli/worker.h"
#include "cut/cut.h"

static bool cut_in_world(struct arguments arguments, const struct launch *launch,
                         struct error *error)
{
    struct cut_options options = cut_options_make();
    struct team *team = team_create(MPI_COMM_WORLD);
    struct cut_flags flags;

    cut_options_flags(&options, &flags);

    bool ok = flags_parse(flags.groups, arguments.count, arguments.words, &options.reading.inputs,
                          error) &&
              cut_options_check(&options, error);
    if (ok && launch->idle_tasks > 0 && !options.reading.quiet) {
        warn_of_idle_tasks(launch);
    }
    ok = team_agree(team, ok, error) && cut_trace(team, &options, error);

    team_destroy(team);
    cut_options_free(&options);
    return ok;
}

static enum exit_status execute(struct arguments arguments)
{
    struct cut_options options = cut_options_make();
    struct cut_flags flags;

    cut_options_flags(&options, &flags);

    enum exit_status status = command_help(&cut_command, flags.groups, arguments)
                                  ? STATUS_SUCCESS
                                  : execute_as_worker(&cut_command, arguments, cut_in_world);
    cut_options_free(&options);
    return status;
}

const struct command cut_command = {
    .name = "cut",
    .summary = "write a part of a trace as a small Paraver trace",
    .usage = "TRACE -o SMALL.prv [OPTION...]",
    .description =
        "Writes a part of a trace of any format as a sorted Paraver trace, with its .pcf\n"
        "and .row. Times start again at 0. A name that ends in .gz gives BGZF, which all\n"
        "workers can read at once. Under mpirun or srun the workers share the input.\n",
    .examples = "  mpirun -n 8 shardprof cut run.prv -o loop.prv --focus auto\n"
                "  shardprof cut run.prv -o steps.prv --iterations 10:12 --ranks 0-15\n"
                "  shardprof cut run.prv -o overview.prv --min-burst 10ms\n"
                "  shardprof cut scorep-run/traces.otf2 -o run.prv.gz\n",
    .execute = execute,
};
