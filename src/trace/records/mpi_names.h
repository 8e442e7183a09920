/* Extrae's numbers for an MPI call, for formats that have only its name. */
#ifndef SHARDPROF_TRACE_RECORDS_MPI_NAMES_H
#define SHARDPROF_TRACE_RECORDS_MPI_NAMES_H

#include <stdbool.h>

#include "trace/records/events.h"

struct named_call {
    const char *name; /* without "MPI_"; NULL if the call has no number */
    uint32_t type;
    uint32_t value; /* 0 if the analyses need not tell it from others of its type */
    uint32_t state; /* of a thread that is in it */
};

enum {
    FIRST_FREE_CALL_VALUE = 1000
};

/* Whether the name, in C's spelling or Fortran's, is that of an MPI call. */
bool is_mpi_name(const char *name);

struct named_call mpi_call_named(const char *name);

#endif
