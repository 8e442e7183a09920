/* Extrae's numbers for the MPI calls that wait in ways of their own. */
#ifndef SHARDPROF_TRACE_RECORDS_MPI_VALUES_H
#define SHARDPROF_TRACE_RECORDS_MPI_VALUES_H

#include <stdbool.h>
#include <stdint.h>

enum mpi_value {
    CALL_SEND = 1,
    CALL_WAIT = 5,
    CALL_BCAST = 7,
    CALL_REDUCE = 9,
    CALL_GATHER = 13,
    CALL_GATHERV = 14,
    CALL_SCATTER = 15,
    CALL_SCATTERV = 16,
    CALL_SCAN = 30,
    CALL_INIT = 31,
    CALL_SSEND = 34,
    CALL_RSEND = 35,
    CALL_SENDRECV = 41,
    CALL_SENDRECV_REPLACE = 42,
    CALL_START = 123,
    CALL_STARTALL = 124,
    CALL_IREDUCE = 154,
    CALL_IBCAST = 157,
    CALL_IGATHER = 162,
    CALL_IGATHERV = 163,
    CALL_ISCATTER = 164,
    CALL_ISCATTERV = 165,
    CALL_ISCAN = 167,
    CALL_IREDUCE_SCATTER_BLOCK = 169,
    CALL_IALLTOALLW = 171,
    CALL_NEIGHBOR_ALLGATHER = 174, /* then four more, each followed by its non-blocking form */
    CALL_INEIGHBOR_ALLTOALLW = 183,
    CALL_EXSCAN = 214,
    CALL_IEXSCAN = 215,
};

static inline bool call_is_neighbourhood(uint64_t value)
{
    return value >= CALL_NEIGHBOR_ALLGATHER && value <= CALL_INEIGHBOR_ALLTOALLW;
}

static inline bool call_is_nonblocking_collective(uint64_t value)
{
    return (value >= CALL_IREDUCE && value <= CALL_ISCAN) || value == CALL_IREDUCE_SCATTER_BLOCK ||
           value == CALL_IALLTOALLW || value == CALL_IEXSCAN ||
           (call_is_neighbourhood(value) && (value - CALL_NEIGHBOR_ALLGATHER) % 2 == 1);
}

static inline bool call_is_blocking_send(uint64_t value)
{
    return value == CALL_SEND || value == CALL_SSEND || value == CALL_RSEND ||
           value == CALL_SENDRECV || value == CALL_SENDRECV_REPLACE;
}

#endif
