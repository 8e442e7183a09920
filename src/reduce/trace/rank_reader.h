/* Opens the calls and regions of this worker's ranks, ahead of the analyses. Nothing is collective.
 */
#ifndef SHARDPROF_REDUCE_TRACE_RANK_READER_H
#define SHARDPROF_REDUCE_TRACE_RANK_READER_H

#include "reduce/trace/job.h"
#include "trace/phases/sequence.h"

struct rank_reader {
    struct trace_job *work;
    struct spool *region_spool;
    uint32_t latest_rank;
};

struct rank_reader rank_reader_make(struct trace_job *work);

/* Frees the reader. Returns whether the scratch files have worked. */
MUST_CHECK bool rank_reader_finish(struct rank_reader *reader, struct error *error);

/* Whether this worker has the rank's first thread. */
bool rank_reader_has(const struct rank_reader *reader, uint32_t rank);

/* One sequence may be open at a time. Rising ranks cost least. */
struct sequence rank_reader_open(struct rank_reader *reader, uint32_t rank);

#endif
