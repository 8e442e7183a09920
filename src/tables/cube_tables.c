#include "tables/cube_tables.h"

static const struct column thread_times_columns[] = {
    COLUMN(thread_time_row, run, "", "A row of /runs"),
    COLUMN(thread_time_row, rank, "", "The rank"),
    COLUMN(thread_time_row, thread, "", "The thread within the rank"),
    COLUMN(thread_time_row, active_ns, "ns", "Its time in any call path"),
    COLUMN(thread_time_row, useful_ns, "ns", "Its time in computation"),
    COLUMN(thread_time_row, omp_useful_ns, "ns", "The part of that within OpenMP regions"),
    COLUMN(thread_time_row, region_ns, "ns", "All of its time within OpenMP regions"),
    COLUMN(thread_time_row, mpi_ns, "ns", "Its time in MPI calls"),
    COLUMN(thread_time_row, disabled_ns, "ns", "Its time with measurement switched off"),
    COLUMN(thread_time_row, useful_instructions, "", "PAPI_TOT_INS in useful time; -1 if unknown"),
    COLUMN(thread_time_row, useful_cycles, "", "PAPI_TOT_CYC in useful time; -1 if unknown"),
};
const struct table_spec thread_times_table =
    ROOT_TABLE("thread_times", thread_time_row, thread_times_columns,
               "How each CPU thread of a Cube profile spent its time");

const struct table_spec *const cube_tables[] = {&thread_times_table, NULL};
