/* The tables that say which code, event or node a trace's time belongs to. code_tables.c describes
 * their columns.
 */
#ifndef SHARDPROF_TABLES_CODE_TABLES_H
#define SHARDPROF_TABLES_CODE_TABLES_H

#include "base/table.h"

/* Call sites and OpenMP functions have tables of one shape, but for the first column's name. */
struct code_counter_row {
    union {
        uint64_t site;
        uint64_t function;
        uint64_t code;
    };
    int64_t type;
    const char *name;
    int64_t count;
    int64_t live_ns;
    int32_t ranks;
    int64_t min_rank_count;
    int64_t max_rank_count;
    int32_t max_rank;
    double rank_balance;
};
extern const struct table_spec site_counters_table;
extern const struct table_spec function_counters_table;

struct code_rate_row {
    union {
        uint64_t site;
        uint64_t function;
        uint64_t code;
    };
    double instructions;
    double cycles;
    double ipc;
    double frequency_ghz;
    double min_ipc;
    double max_ipc;
    int32_t min_ipc_rank;
    int32_t slowest_rank;
    int32_t slowest_thread;
    double slowest_instructions;
    double slowest_ipc;
    double slowest_frequency;
};
extern const struct table_spec site_rates_table;
extern const struct table_spec function_rates_table;

struct burst_length_row {
    uint64_t site;
    int64_t min_ns;
    int64_t max_ns;
    int64_t count;
};
extern const struct table_spec burst_lengths_table;

struct host_row {
    const char *host;
    int32_t ranks;
    int32_t threads;
    double useful_mean_ns;
    double instructions_mean;
    double ipc;
    double frequency_ghz;
};
extern const struct table_spec hosts_table;

struct event_row {
    int64_t type;
    uint64_t value;
    const char *name;
    int64_t count;
    int64_t total_ns;
    const char *type_name;
};
extern const struct table_spec events_table;

struct sampled_function_row {
    const char *name;
    int64_t count;
};
extern const struct table_spec samples_by_function_table;

struct event_efficiency_row {
    int64_t type;
    uint64_t value;
    const char *name;
    int64_t instances;
    int32_t ranks;
    int64_t time_ns;
    double useful_mean_ns;
    int64_t useful_max_ns;
    double parallel_efficiency;
    double load_balance;
    double communication_efficiency;
    double ipc;
    double frequency_ghz;
};
extern const struct table_spec event_efficiency_table;

/* All of the above, ended by NULL. */
extern const struct table_spec *const code_tables[];

#endif
