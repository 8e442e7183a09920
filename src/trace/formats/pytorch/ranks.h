/* Makes one trace of all files: their ranks, their threads and a common time zero. */
#ifndef SHARDPROF_TRACE_FORMATS_PYTORCH_RANKS_H
#define SHARDPROF_TRACE_FORMATS_PYTORCH_RANKS_H

#include "trace/formats/format.h"
#include "trace/formats/pytorch/rank_file.h"

struct placed_file {
    uint32_t rank;
    uint64_t shift; /* added to its times, modulo 2^64, it gives the trace's */
    const struct file_row *rows;
    const char *texts; /* its part of those in struct rank_files */
};

/* Fills in the header and the names, and a VECTOR_OF(struct placed_file) that points into `files`.
 * Every worker finds the same, so all but one have NULL for the source's warnings.
 */
MUST_CHECK bool ranks_place(const struct trace_source *source, const char *const *paths,
                            const struct rank_files *files, struct vector *placed,
                            struct trace *trace, struct error *error);

#endif
