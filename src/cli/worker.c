#include "cli/worker.h"

#include <inttypes.h>

#include "cli/signals.h"

enum exit_status execute_as_worker(const struct command *command, struct arguments arguments,
                                   world_task *task)
{
    struct launch launch;
    struct error error;
    bool ok = launch_start(&launch, &error);

    /* Again, because some MPI and network libraries take these signals for themselves. */
    signals_install();
    ok = ok && task(arguments, &launch, &error);

    enum exit_status status =
        launch.is_first ? command_finish(command, ok, &error) : command_status(ok, &error);
    signals_keep_failure((int)status);
    launch_finish();
    return status;
}

void warn_of_idle_tasks(const struct launch *launch)
{
    fprintf(stderr,
            "shardprof: warning: this job has %" PRIu64 " tasks, but without a launcher "
            "there is one worker; start it with srun --mpi=pmix or mpirun\n",
            launch->idle_tasks + 1);
}
