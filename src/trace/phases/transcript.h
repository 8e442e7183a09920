/* A rank's occurrences, packed in a spool. Reading them from there costs a fraction of finding them
 * anew.
 */
#ifndef SHARDPROF_TRACE_PHASES_TRANSCRIPT_H
#define SHARDPROF_TRACE_PHASES_TRANSCRIPT_H

#include "trace/sort/blocks.h"

struct occurrence {
    uint64_t previous_end; /* where the computation that leads to it begins */
    uint64_t start;
    uint64_t end;
    uint32_t symbol;
    uint32_t unused;
};

struct transcript {
    struct spool *spool;          /* borrowed */
    struct packed_records unread; /* of the piece that is being read */
    struct vector bytes;
};

/* Empties the spool. */
struct transcript transcript_make(struct spool *spool);
void transcript_free(struct transcript *transcript);

/* These take a VECTOR_OF(struct occurrence). All is added before any is read. */
void transcript_add(struct transcript *transcript, const struct vector *occurrences);

/* Replaces the occurrences by the next ones. Returns false after the last. */
bool transcript_read(struct transcript *transcript, struct vector *occurrences);

#endif
