/* What the commands that start MPI share. */
#ifndef SHARDPROF_CLI_WORKER_H
#define SHARDPROF_CLI_WORKER_H

#include "cli/command.h"
#include "parallel/launch.h"

/* Collective over MPI_COMM_WORLD. The outcome and the error are the same on all workers. */
typedef bool world_task(struct arguments arguments, const struct launch *launch,
                        struct error *error);

/* MPI starts before the task judges the arguments, so that a mistake is said once and not by all.
 */
enum exit_status execute_as_worker(const struct command *command, struct arguments arguments,
                                   world_task *task);

void warn_of_idle_tasks(const struct launch *launch);

#endif
