/* The ranks and threads among an archive's locations.
 *
 * A rank is a location group that has CPU threads: first those of MPI's world in its order, then
 * any others by id. Its threads are in the order of their ids, and then come the streams of its
 * GPUs.
 */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_THREADS_H
#define SHARDPROF_TRACE_FORMATS_OTF2_THREADS_H

#include "trace/formats/otf2/definitions.h"
#include "trace/records/trace.h"

struct archive_thread {
    uint64_t location;
    uint32_t rank;
    uint32_t thread;
    bool is_stream;
};

/* Fills a VECTOR_OF(struct archive_thread), in the order of ranks and threads. The error names no
 * file.
 */
MUST_CHECK bool threads_list(const struct definitions *definitions, struct vector *threads,
                             struct error *error);

/* Fills in the trace's header and names. */
void threads_describe(const struct definitions *definitions, const struct vector *threads,
                      struct trace *trace);

#endif
