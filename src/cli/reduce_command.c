#include "cli/commands.h"
#include "cli/worker.h"
#include "reduce/options.h"
#include "shardprof/reduce.h"
#include "store/host.h"

/* Whether the arguments are right, and ask for a real reduction that is not quiet. */
static bool wants_warnings(struct arguments arguments)
{
    struct reduce_options options = reduce_options_make();
    struct reduce_flags flags = reduce_options_flags(&options);
    struct error ignored;
    bool wants =
        flags_parse(flags.groups, arguments.count, arguments.words, &options.inputs, &ignored) &&
        reduce_options_check(&options, &ignored) && !options.quiet && !options.is_dry_run;

    reduce_options_free(&options);
    return wants;
}

static bool reduce_in_world(struct arguments arguments, const struct launch *launch,
                            struct error *error)
{
    if (launch->idle_tasks > 0 && wants_warnings(arguments)) {
        warn_of_idle_tasks(launch);
    }

    enum shardprof_status status =
        shardprof_reduce(MPI_COMM_WORLD, arguments.count, (const char *const *)arguments.words);

    error_set(error, "%s", shardprof_error());
    error->is_usage = status == SHARDPROF_WRONG_USAGE;
    return status == SHARDPROF_OK;
}

static enum exit_status execute(struct arguments arguments)
{
    struct reduce_options options = reduce_options_make();
    struct reduce_flags flags = reduce_options_flags(&options);
    enum exit_status status = STATUS_SUCCESS;

    if (!command_help(&reduce_command, flags.groups, arguments)) {
        hdf5_start_for_writing();
        status = execute_as_worker(&reduce_command, arguments, reduce_in_world);
    }
    reduce_options_free(&options);
    return status;
}

const struct command reduce_command = {
    .name = "reduce",
    .summary = "reduce a trace or a set of profiles to one HDF5 file",
    .usage = "INPUT... -o OUTPUT.h5 [OPTION...]",
    .description = "Reduces one trace, of Paraver, OTF2 or PyTorch, or any number of profiles, to\n"
                   "one HDF5 file.\n"
                   "Under mpirun or srun the workers share the input; alone, it is one worker.\n",
    .examples = "  mpirun -n 8 shardprof reduce run.prv -o run.h5\n"
                "  srun --mpi=pmix shardprof reduce run.prv.gz -o run.h5 --memory 512M\n"
                "  shardprof reduce run.prv --dry-run\n"
                "  shardprof reduce run.prv -o loop.h5 --focus auto\n"
                "  shardprof reduce run.prv -o steady.h5 --window 1.5s:20s\n",
    .execute = execute,
};
