/* Picks a rank's loops, and marks each by the repetition that has one visit in every step. */
#ifndef SHARDPROF_TRACE_PHASES_LOOPS_H
#define SHARDPROF_TRACE_PHASES_LOOPS_H

#include "trace/phases/repetitions.h"

enum {
    MOST_LOOPS = 20 /* each lasts at least this part of the time from MPI_Init to MPI_Finalize */
};

struct loop {
    struct repetition marker; /* of the once-a-step symbol that comes first */
    uint32_t closer;          /* the one that comes last */
};

/* Reorders and consumes the repetitions. Returns a VECTOR_OF(struct loop), the longest first. */
struct vector loops_choose(struct vector *repetitions, struct interval mpi);

#endif
