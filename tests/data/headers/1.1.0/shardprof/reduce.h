/* Reduces a trace or a set of profiles from inside an MPI program. */
#ifndef SHARDPROF_REDUCE_H
#define SHARDPROF_REDUCE_H

#include <mpi.h>

#include "shardprof/shardprof.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Does what `shardprof reduce ARGUMENT...` does, with the communicator's processes as workers:
 *
 *     const char *arguments[] = {"run.prv", "-o", "run.h5", "--memory", "512M", "--quiet"};
 *     shardprof_reduce(MPI_COMM_WORLD, 6, arguments);
 *
 * Collective, with the same arguments everywhere. Every worker gets the same status and the same
 * shardprof_error(). After a failure the output path holds what it held before. Worker 0 prints
 * progress and warnings to standard error unless --quiet is given, but never the error.
 *
 * The caller starts and ends MPI. The library talks on a duplicate of the communicator, installs
 * no signal handler and ignores the caller's locale. It may be called any number of times, and on
 * disjoint communicators at once.
 */
SHARDPROF_EXPORT enum shardprof_status shardprof_reduce(MPI_Comm communicator, int argument_count,
                                                        const char *const *arguments);

#ifdef __cplusplus
}
#endif

#endif
