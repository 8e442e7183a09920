/* The table that Cube profiles add to a profile's result. Each column is described where it is
 * declared, in the .c file; docs/inputs/cube.md has the definitions.
 */
#ifndef SHARDPROF_TABLES_CUBE_TABLES_H
#define SHARDPROF_TABLES_CUBE_TABLES_H

#include "base/table.h"

/* As in /runs. */
#define CUBE_FORMAT "cube"

enum {
    NO_COUNT = -1
};

/* By run, rank and thread. */
struct thread_time_row {
    int32_t run;
    int32_t rank;
    int32_t thread;
    int64_t active_ns;
    int64_t useful_ns;
    int64_t omp_useful_ns;
    int64_t region_ns;
    int64_t mpi_ns;
    int64_t disabled_ns;
    int64_t useful_instructions; /* or NO_COUNT */
    int64_t useful_cycles;       /* or NO_COUNT */
};
extern const struct table_spec thread_times_table;

/* All of the above, ending with NULL. */
extern const struct table_spec *const cube_tables[];

#endif
