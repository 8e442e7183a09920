/* The MPI calls and parallel regions of a rank's first thread, as symbols in the order of their
 * starts. MPI-IO calls are left out: a step that writes is the same step as one that does not.
 */
#ifndef SHARDPROF_TRACE_PHASES_SEQUENCE_H
#define SHARDPROF_TRACE_PHASES_SEQUENCE_H

#include "trace/analyses/mpi_calls.h"
#include "trace/analyses/region_list.h"
#include "trace/phases/symbols.h"
#include "trace/phases/transcript.h"
#include "trace/records/trace.h"

/* All of it is borrowed. */
struct sequence_source {
    const struct trace *trace;
    struct shard *shard;  /* with the rank's first thread selected */
    size_t buffer_budget; /* for each cursor */
    struct spool *region_spool;
};

struct sequence {
    struct vector occurrences; /* the latest that were read */
    struct map symbols;        /* of struct symbol, in the order of their numbers */
    bool has_dropped_symbols;

    /* From the end of MPI_Init to the start of MPI_Finalize, once all is read. The trace's own
     * start or end stands in for a call that is missing.
     */
    struct interval mpi;
    bool has_init;
    bool has_finalize;

    struct transcript transcript; /* its spool is NULL unless one is kept */
    bool is_rewound;

    const struct trace *trace;
    struct cursor events;
    struct call_tracker tracker;
    size_t next_call; /* among the tracker's */
    size_t ready_calls;
    bool has_all_calls;
    struct cursor callers;
    struct record_span waiting_callers;
    struct region_list regions;
    uint64_t next_region;
    uint64_t call_end; /* of the latest */
    struct interval region;
};

struct sequence sequence_open(const struct sequence_source *source);
void sequence_close(struct sequence *sequence);

/* Replaces the occurrences by the next ones, perhaps none. Returns false after the last. */
bool sequence_read(struct sequence *sequence);

/* Before the first read, makes it keep a transcript in the borrowed spool. */
void sequence_keep(struct sequence *sequence, struct spool *spool);

/* After the last read of a sequence that is kept, starts it again. It then needs neither the shard
 * nor the spool of regions.
 */
void sequence_rewind(struct sequence *sequence);

static inline const struct symbol *sequence_symbol(const struct sequence *sequence, uint32_t number)
{
    return vector_at(&sequence->symbols.entries, number);
}

#endif
