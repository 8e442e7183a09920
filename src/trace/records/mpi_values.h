/* Extrae's numbers for the MPI calls that wait in ways of their own. */
#ifndef SHARDPROF_TRACE_RECORDS_MPI_VALUES_H
#define SHARDPROF_TRACE_RECORDS_MPI_VALUES_H

#include <stdbool.h>
#include <stdint.h>

enum mpi_value {
    CALL_SEND = 1,
    CALL_RECV = 2,
    CALL_IRECV = 4,
    CALL_WAIT = 5,
    CALL_WAITALL = 6,
    CALL_BCAST = 7,
    CALL_BARRIER = 8,
    CALL_REDUCE = 9,
    CALL_ALLREDUCE = 10,
    CALL_ALLTOALL = 11,
    CALL_GATHER = 13,
    CALL_GATHERV = 14,
    CALL_SCATTER = 15,
    CALL_SCATTERV = 16,
    CALL_ALLGATHER = 17,
    CALL_SCAN = 30,
    CALL_INIT = 31, /* and MPI_Init_thread */
    CALL_FINALIZE = 32,
    CALL_SSEND = 34,
    CALL_RSEND = 35,
    CALL_SENDRECV = 41,
    CALL_SENDRECV_REPLACE = 42,
    CALL_PROBE = 61,
    CALL_WIN_FENCE = 68,
    CALL_FILE_OPEN = 141,
    CALL_FILE_CLOSE = 142,
    CALL_FILE_READ_ALL = 144,
    CALL_FILE_WRITE_ALL = 146,
    CALL_FILE_READ_AT_ALL = 148,
    CALL_FILE_WRITE_AT_ALL = 150,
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
    CALL_MPROBE = 190,
    CALL_MRECV = 192,
    CALL_IMRECV = 193,
    CALL_FILE_READ_ORDERED = 203,
    CALL_FILE_WRITE_ORDERED = 207,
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

static inline bool call_is_receive(uint64_t value)
{
    return value == CALL_RECV || value == CALL_IRECV || value == CALL_MRECV || value == CALL_IMRECV;
}

static inline bool call_is_gather(uint64_t value)
{
    return value == CALL_GATHER || value == CALL_GATHERV || value == CALL_IGATHER ||
           value == CALL_IGATHERV;
}

static inline bool call_is_scatter(uint64_t value)
{
    return value == CALL_SCATTER || value == CALL_SCATTERV || value == CALL_ISCATTER ||
           value == CALL_ISCATTERV;
}

static inline bool call_is_scan(uint64_t value)
{
    return value == CALL_SCAN || value == CALL_ISCAN || value == CALL_EXSCAN ||
           value == CALL_IEXSCAN;
}

/* No member can leave one of these before all have entered it. */
static inline bool call_synchronises(uint64_t value)
{
    return value == CALL_BARRIER || value == CALL_ALLREDUCE || value == CALL_ALLTOALL ||
           value == CALL_ALLGATHER || value == CALL_INIT;
}

enum {
    UNSCOPED_CALL_COUNT = 9
};

/* Fences and collective I/O are *unscoped*: the trace names neither their window or file, nor a
 * communicator. Returns the place of such a call among them, or else UNSCOPED_CALL_COUNT.
 */
static inline uint32_t call_unscoped_place(uint64_t value)
{
    static const uint64_t values[UNSCOPED_CALL_COUNT] = {
        CALL_WIN_FENCE,         CALL_FILE_OPEN,         CALL_FILE_CLOSE,
        CALL_FILE_READ_ALL,     CALL_FILE_WRITE_ALL,    CALL_FILE_READ_AT_ALL,
        CALL_FILE_WRITE_AT_ALL, CALL_FILE_READ_ORDERED, CALL_FILE_WRITE_ORDERED,
    };
    uint32_t place = 0;

    while (place < UNSCOPED_CALL_COUNT && values[place] != value) {
        place++;
    }
    return place;
}

#endif
