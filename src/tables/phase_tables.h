/* The tables of a trace's phases and iterations. phase_tables.c describes their columns. */
#ifndef SHARDPROF_TABLES_PHASE_TABLES_H
#define SHARDPROF_TABLES_PHASE_TABLES_H

#include "base/table.h"

/* A root attribute, of text: why no loop was found. Absent if one was. */
#define ATTRIBUTE_NO_LOOP "no_loop"

#define PHASE_STARTUP "startup"
#define PHASE_LOOP "loop"
#define PHASE_BETWEEN "between"
#define PHASE_WINDDOWN "winddown"

struct run_phase_row {
    int32_t phase;
    const char *kind;
    int64_t start_ns;
    int64_t end_ns;
    int64_t iterations;
    const char *marker;
    double parallel_efficiency;
    double load_balance;
    int64_t useful_ns;
    int64_t useful_instructions;
    int64_t useful_cycles;
};
extern const struct table_spec run_phases_table;

struct iteration_row {
    int32_t phase;
    int64_t iteration;
    int64_t start_ns;
    int64_t end_ns;
    double useful_mean_ns;
    int64_t useful_max_ns;
};
extern const struct table_spec iterations_table;

/* Both of the above, ended by NULL. */
extern const struct table_spec *const phase_tables[];

#endif
