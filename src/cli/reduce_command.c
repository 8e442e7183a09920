#include <inttypes.h>

#include "cli/commands.h"
#include "cli/signals.h"
#include "parallel/launch.h"
#include "reduce/options.h"
#include "shardprof/reduce.h"
#include "store/host.h"

static void warn_of_idle_tasks(uint64_t idle_tasks)
{
    fprintf(stderr,
            "shardprof: warning: this job has %" PRIu64 " tasks, but without a launcher "
            "there is one worker; start it with srun --mpi=pmix or mpirun\n",
            idle_tasks + 1);
}

/* Whether the arguments are right, and ask for a real reduction that is not quiet. */
static bool wants_warnings(struct arguments arguments, struct reduce_options *options,
                           const struct flag_group *groups)
{
    struct error ignored;

    return flags_parse(groups, arguments.count, arguments.words, &options->inputs, &ignored) &&
           reduce_options_check(options, &ignored) && !options->quiet && !options->is_dry_run;
}

static bool reduce_in_world(struct arguments arguments, struct error *error)
{
    enum shardprof_status status =
        shardprof_reduce(MPI_COMM_WORLD, arguments.count, (const char *const *)arguments.words);

    error_set(error, "%s", shardprof_error());
    error->is_usage = status == SHARDPROF_WRONG_USAGE;
    return status == SHARDPROF_OK;
}

/* MPI starts before the arguments are judged, so that a mistake is said once and not by all. */
static enum exit_status execute_as_worker(struct arguments arguments,
                                          struct reduce_options *options,
                                          const struct flag_group *groups)
{
    struct launch launch;
    struct error error;

    hdf5_start_for_writing();
    bool ok = launch_start(&launch, &error);

    /* Again, because some MPI and network libraries take these signals for themselves. */
    signals_install();
    if (ok && launch.idle_tasks > 0 && wants_warnings(arguments, options, groups)) {
        warn_of_idle_tasks(launch.idle_tasks);
    }
    ok = ok && reduce_in_world(arguments, &error);

    enum exit_status status =
        launch.is_first ? command_finish(&reduce_command, ok, &error) : command_status(ok, &error);
    signals_keep_failure((int)status);
    launch_finish();
    return status;
}

static enum exit_status execute(struct arguments arguments)
{
    struct reduce_options options = reduce_options_make();
    struct reduce_flags flags = reduce_options_flags(&options);
    enum exit_status status = STATUS_SUCCESS;

    if (!command_help(&reduce_command, flags.groups, arguments)) {
        status = execute_as_worker(arguments, &options, flags.groups);
    }
    reduce_options_free(&options);
    return status;
}

const struct command reduce_command = {
    .name = "reduce",
    .summary = "reduce a trace or a set of profiles to one HDF5 file",
    .usage = "INPUT... -o OUTPUT.h5 [OPTION...]",
    .description = "Reduces one Paraver trace, or any number of profiles, to one HDF5 file.\n"
                   "Under mpirun or srun the workers share the input; alone, it is one worker.\n",
    .examples = "  mpirun -n 8 shardprof reduce run.prv -o run.h5\n"
                "  srun --mpi=pmix shardprof reduce run.prv.gz -o run.h5 --memory 512M\n"
                "  shardprof reduce run.prv --dry-run\n"
                "  shardprof reduce run.prv -o loop.h5 --focus auto\n"
                "  shardprof reduce run.prv -o steady.h5 --window 1.5s:20s\n",
    .execute = execute,
};
