/* What all of libshardprof shares: its version, and how it reports a failure.
 *
 *     shardprof/result.h    reads a result, and needs no MPI header
 *     shardprof/reduce.h    makes one, on an MPI communicator
 *
 * Call the library from one thread at a time. No pointer may be NULL unless its function says so.
 * Bad input is returned as a failure; only exhausted memory or a failure of MPI ends the process.
 */
#ifndef SHARDPROF_SHARDPROF_H
#define SHARDPROF_SHARDPROF_H

#ifdef __GNUC__
#define SHARDPROF_EXPORT __attribute__((visibility("default")))
#else
#define SHARDPROF_EXPORT
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The values are those of the command's exit status. */
enum shardprof_status {
    SHARDPROF_OK = 0,
    SHARDPROF_FAILED = 1,     /* a bad input, or a file that cannot be read or written */
    SHARDPROF_WRONG_USAGE = 2 /* an argument that is unknown, out of range or does not apply */
};

/* The release of the library in use, such as "1.0.0". */
SHARDPROF_EXPORT const char *shardprof_version(void);

/* Why this thread's last failed call failed, in the words that the command would print. Valid
 * until the next failure. It can quote an input's bytes, control characters included.
 */
SHARDPROF_EXPORT const char *shardprof_error(void);

#ifdef __cplusplus
}
#endif

#endif
