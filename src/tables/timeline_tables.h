/* The tables that let a rank's timeline be zoomed. trace_rank_tables.c describes their columns. */
#ifndef SHARDPROF_TABLES_TIMELINE_TABLES_H
#define SHARDPROF_TABLES_TIMELINE_TABLES_H

#include "base/table.h"

/* Of struct timeline_row. */
extern const struct table_spec fine_timeline_table;

/* The `type` of a main call that is the function of OpenMP regions. */
enum {
    OPENMP_FUNCTION_TYPE = 0
};

struct main_call_row {
    int64_t bin;
    int64_t type;
    uint64_t value;
    int64_t time_ns;
};
extern const struct table_spec main_calls_table;

#endif
