#include "trace/records/mpi_names.h"

#include <string.h>
#include <strings.h>

#include "base/compiler.h"

#define PREFIX "MPI_"

static const struct named_call calls[] = {
    {"Send", EVENT_MPI_POINT_TO_POINT, 1, STATE_BLOCKING_SEND},
    {"Bsend", EVENT_MPI_POINT_TO_POINT, 33, STATE_BLOCKING_SEND},
    {"Ssend", EVENT_MPI_POINT_TO_POINT, 34, STATE_BLOCKING_SEND},
    {"Rsend", EVENT_MPI_POINT_TO_POINT, 35, STATE_BLOCKING_SEND},
    {"Recv", EVENT_MPI_POINT_TO_POINT, 2, STATE_WAITING_FOR_MESSAGE},
    {"Mrecv", EVENT_MPI_POINT_TO_POINT, 192, STATE_WAITING_FOR_MESSAGE},
    {"Isend", EVENT_MPI_POINT_TO_POINT, 3, STATE_IMMEDIATE_SEND},
    {"Ibsend", EVENT_MPI_POINT_TO_POINT, 36, STATE_IMMEDIATE_SEND},
    {"Issend", EVENT_MPI_POINT_TO_POINT, 37, STATE_IMMEDIATE_SEND},
    {"Irsend", EVENT_MPI_POINT_TO_POINT, 38, STATE_IMMEDIATE_SEND},
    {"Irecv", EVENT_MPI_POINT_TO_POINT, 4, STATE_IMMEDIATE_RECEIVE},
    {"Imrecv", EVENT_MPI_POINT_TO_POINT, 193, STATE_IMMEDIATE_RECEIVE},
    {"Wait", EVENT_MPI_POINT_TO_POINT, 5, STATE_WAIT},
    {"Waitall", EVENT_MPI_POINT_TO_POINT, 6, STATE_WAIT},
    {"Waitany", EVENT_MPI_POINT_TO_POINT, 59, STATE_WAIT},
    {"Waitsome", EVENT_MPI_POINT_TO_POINT, 60, STATE_WAIT},
    {"Test", EVENT_MPI_POINT_TO_POINT, 39, STATE_TEST},
    {"Testall", EVENT_MPI_POINT_TO_POINT, 125, STATE_TEST},
    {"Testany", EVENT_MPI_POINT_TO_POINT, 126, STATE_TEST},
    {"Testsome", EVENT_MPI_POINT_TO_POINT, 128, STATE_TEST},
    {"Probe", EVENT_MPI_POINT_TO_POINT, 61, STATE_TEST},
    {"Iprobe", EVENT_MPI_POINT_TO_POINT, 62, STATE_TEST},
    {"Mprobe", EVENT_MPI_POINT_TO_POINT, 190, STATE_TEST},
    {"Improbe", EVENT_MPI_POINT_TO_POINT, 191, STATE_TEST},
    {"Sendrecv", EVENT_MPI_POINT_TO_POINT, 41, STATE_SEND_RECEIVE},
    {"Sendrecv_replace", EVENT_MPI_POINT_TO_POINT, 42, STATE_SEND_RECEIVE},

    {"Barrier", EVENT_MPI_COLLECTIVE, 8, STATE_SYNCHRONISATION},
    {"Bcast", EVENT_MPI_COLLECTIVE, 7, STATE_GROUP},
    {"Reduce", EVENT_MPI_COLLECTIVE, 9, STATE_GROUP},
    {"Allreduce", EVENT_MPI_COLLECTIVE, 10, STATE_GROUP},
    {"Alltoall", EVENT_MPI_COLLECTIVE, 11, STATE_GROUP},
    {"Alltoallv", EVENT_MPI_COLLECTIVE, 12, STATE_GROUP},
    {"Gather", EVENT_MPI_COLLECTIVE, 13, STATE_GROUP},
    {"Gatherv", EVENT_MPI_COLLECTIVE, 14, STATE_GROUP},
    {"Scatter", EVENT_MPI_COLLECTIVE, 15, STATE_GROUP},
    {"Scatterv", EVENT_MPI_COLLECTIVE, 16, STATE_GROUP},
    {"Allgather", EVENT_MPI_COLLECTIVE, 17, STATE_GROUP},
    {"Allgatherv", EVENT_MPI_COLLECTIVE, 18, STATE_GROUP},
    {"Scan", EVENT_MPI_COLLECTIVE, 30, STATE_GROUP},
    {"Reduce_scatter", EVENT_MPI_COLLECTIVE, 80, STATE_GROUP},
    {"Ireduce", EVENT_MPI_COLLECTIVE, 154, STATE_GROUP},
    {"Iallreduce", EVENT_MPI_COLLECTIVE, 155, STATE_GROUP},
    {"Ibarrier", EVENT_MPI_COLLECTIVE, 156, STATE_GROUP},
    {"Ibcast", EVENT_MPI_COLLECTIVE, 157, STATE_GROUP},
    {"Ialltoall", EVENT_MPI_COLLECTIVE, 158, STATE_GROUP},
    {"Ialltoallv", EVENT_MPI_COLLECTIVE, 159, STATE_GROUP},
    {"Iallgather", EVENT_MPI_COLLECTIVE, 160, STATE_GROUP},
    {"Iallgatherv", EVENT_MPI_COLLECTIVE, 161, STATE_GROUP},
    {"Igather", EVENT_MPI_COLLECTIVE, 162, STATE_GROUP},
    {"Igatherv", EVENT_MPI_COLLECTIVE, 163, STATE_GROUP},
    {"Iscatter", EVENT_MPI_COLLECTIVE, 164, STATE_GROUP},
    {"Iscatterv", EVENT_MPI_COLLECTIVE, 165, STATE_GROUP},
    {"Ireduce_scatter", EVENT_MPI_COLLECTIVE, 166, STATE_GROUP},
    {"Iscan", EVENT_MPI_COLLECTIVE, 167, STATE_GROUP},
    {"Reduce_scatter_block", EVENT_MPI_COLLECTIVE, 168, STATE_GROUP},
    {"Ireduce_scatter_block", EVENT_MPI_COLLECTIVE, 169, STATE_GROUP},
    {"Alltoallw", EVENT_MPI_COLLECTIVE, 170, STATE_GROUP},
    {"Ialltoallw", EVENT_MPI_COLLECTIVE, 171, STATE_GROUP},
    {"Neighbor_allgather", EVENT_MPI_COLLECTIVE, 174, STATE_GROUP},
    {"Ineighbor_allgather", EVENT_MPI_COLLECTIVE, 175, STATE_GROUP},
    {"Neighbor_allgatherv", EVENT_MPI_COLLECTIVE, 176, STATE_GROUP},
    {"Ineighbor_allgatherv", EVENT_MPI_COLLECTIVE, 177, STATE_GROUP},
    {"Neighbor_alltoall", EVENT_MPI_COLLECTIVE, 178, STATE_GROUP},
    {"Ineighbor_alltoall", EVENT_MPI_COLLECTIVE, 179, STATE_GROUP},
    {"Neighbor_alltoallv", EVENT_MPI_COLLECTIVE, 180, STATE_GROUP},
    {"Ineighbor_alltoallv", EVENT_MPI_COLLECTIVE, 181, STATE_GROUP},
    {"Neighbor_alltoallw", EVENT_MPI_COLLECTIVE, 182, STATE_GROUP},
    {"Ineighbor_alltoallw", EVENT_MPI_COLLECTIVE, 183, STATE_GROUP},
    {"Exscan", EVENT_MPI_COLLECTIVE, 214, STATE_GROUP},
    {"Iexscan", EVENT_MPI_COLLECTIVE, 215, STATE_GROUP},

    {"Comm_rank", EVENT_MPI_OTHER, 19, STATE_OTHER},
    {"Comm_size", EVENT_MPI_OTHER, 20, STATE_OTHER},
    {"Comm_create", EVENT_MPI_OTHER, 21, STATE_OTHER},
    {"Comm_dup", EVENT_MPI_OTHER, 22, STATE_OTHER},
    {"Comm_split", EVENT_MPI_OTHER, 23, STATE_OTHER},
    {"Comm_free", EVENT_MPI_OTHER, 25, STATE_OTHER},
    {"Init", EVENT_MPI_OTHER, 31, STATE_OTHER},
    {"Finalize", EVENT_MPI_OTHER, 32, STATE_OTHER},
    {"Start", EVENT_MPI_OTHER, 123, STATE_OTHER},
    {"Startall", EVENT_MPI_OTHER, 124, STATE_OTHER},

    {"Put", EVENT_MPI_ONE_SIDED, 65, STATE_ONE_SIDED},
    {"Get", EVENT_MPI_ONE_SIDED, 66, STATE_ONE_SIDED},
    {"Accumulate", EVENT_MPI_ONE_SIDED, 67, STATE_ONE_SIDED},
    {"Win_fence", EVENT_MPI_ONE_SIDED, 68, STATE_ONE_SIDED},
    {"Get_accumulate", EVENT_MPI_ONE_SIDED, 172, STATE_ONE_SIDED},
    {"Fetch_and_op", EVENT_MPI_ONE_SIDED, 184, STATE_ONE_SIDED},
    {"Compare_and_swap", EVENT_MPI_ONE_SIDED, 185, STATE_ONE_SIDED},

    {"File_open", EVENT_MPI_IO, 141, STATE_IO},
    {"File_close", EVENT_MPI_IO, 142, STATE_IO},
    {"File_read_all", EVENT_MPI_IO, 144, STATE_IO},
    {"File_write_all", EVENT_MPI_IO, 146, STATE_IO},
    {"File_read_at_all", EVENT_MPI_IO, 148, STATE_IO},
    {"File_write_at_all", EVENT_MPI_IO, 150, STATE_IO},
    {"File_read_ordered", EVENT_MPI_IO, 203, STATE_IO},
    {"File_write_ordered", EVENT_MPI_IO, 207, STATE_IO},
};

static bool begins_with(const char *name, const char *start)
{
    return strncasecmp(name, start, strlen(start)) == 0;
}

/* Fortran's compilers add underscores. */
static bool is_spelling_of(const char *name, const char *call)
{
    return begins_with(name, call) &&
           strspn(name + strlen(call), "_") == strlen(name) - strlen(call);
}

bool is_mpi_name(const char *name)
{
    return begins_with(name, PREFIX);
}

struct named_call mpi_call_named(const char *name)
{
    const char *call = name + strlen(PREFIX);

    /* Extrae has one number for both. */
    call = is_spelling_of(call, "Init_thread") ? "Init" : call;
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (is_spelling_of(call, calls[i].name)) {
            return calls[i];
        }
    }
    if (begins_with(call, "File_")) {
        return (struct named_call){.type = EVENT_MPI_IO, .state = STATE_IO};
    }
    if (begins_with(call, "Win_")) {
        return (struct named_call){.type = EVENT_MPI_ONE_SIDED, .state = STATE_ONE_SIDED};
    }
    return (struct named_call){.type = EVENT_MPI_OTHER, .state = STATE_OTHER};
}
