/* Starting MPI, and making a team from a communicator. */
#ifndef SHARDPROF_PARALLEL_LAUNCH_H
#define SHARDPROF_PARALLEL_LAUNCH_H

#include <mpi.h>

#include "base/error.h"

struct team; /* of parallel/team.h */

/* How this process was started, as far as the environment tells. */
struct launch {
    bool is_first;       /* of the workers or the unconnected copies: it speaks for them all */
    uint64_t idle_tasks; /* of a Slurm job in which it runs without a launcher */
};

/* Starts MPI for the command line, whose workers are then MPI_COMM_WORLD. Fails if this is one of
 * several copies that MPI did not connect, each of which would do all the work and write the
 * output. Call launch_finish() either way.
 */
MUST_CHECK bool launch_start(struct launch *launch, struct error *error);
void launch_finish(void);

/* Both are collective. The team talks on its own duplicate of the communicator. */
struct team *team_create(MPI_Comm communicator) NEVER_NULL;
void team_destroy(struct team *team);

#endif
