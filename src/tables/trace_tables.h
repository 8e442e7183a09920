/* The tables of a trace's result. Each column is described where it is declared: the root tables
 * in trace_tables.c, and those of a rank's group in trace_rank_tables.c.
 */
#ifndef SHARDPROF_TABLES_TRACE_TABLES_H
#define SHARDPROF_TABLES_TRACE_TABLES_H

#include "base/table.h"

/* Root attributes. The two ideal times are absent where the replay did not run or finish. */
#define ATTRIBUTE_DURATION "duration_ns"
#define ATTRIBUTE_ANALYSED "analysed_ns"
#define ATTRIBUTE_IDEAL_DURATION "ideal_duration_ns"
#define ATTRIBUTE_IDEAL_COMPUTE "ideal_compute_ns" /* the most time of a rank outside MPI calls */
#define ATTRIBUTE_APPLICATION "application"        /* that whole-run tables are for, from 0 */
#define ATTRIBUTE_WINDOW "window"                  /* text: the window flags, or "" */
#define ATTRIBUTE_RECORDS_END "records_end_ns"     /* only in a trace that lost its tail */

/* The key in /metadata whose value is "bursts" or "detailed", if the trace says. */
#define METADATA_TRACING_MODE "tracing_mode"

/* The key whose value lists the families of events that no analysis read, if there are any. */
#define METADATA_NOT_ANALYSED "not_analysed"

/* In place of a sum that does not fit 63 bits. */
#define SUM_OVERFLOWED (-1)

struct window_row {
    int64_t start_ns;
    int64_t end_ns;
};
extern const struct table_spec windows_table;

/* The `kind` of the threads that the host's metrics count. */
#define CPU_KIND "cpu"

struct thread_row {
    int32_t rank;
    int32_t thread;
    int32_t application;
    int32_t task;
    const char *host;
    const char *name;
    int64_t useful_ns;
    int64_t omp_useful_ns;
    int64_t mpi_ns;
    int64_t disabled_ns;
    int64_t useful_instructions;
    int64_t useful_cycles;
    int64_t active_ns;
    int64_t region_ns;
    int64_t instructions_live_ns;
    int64_t cycles_live_ns;
    int64_t garbage_instruction_readings;
    int64_t garbage_cycle_readings;
    const char *kind;
    int32_t device;
};
extern const struct table_spec threads_table;

struct state_row {
    int32_t rank;
    int32_t thread;
    int64_t state;
    const char *name;
    int64_t count;
    int64_t total_ns;
};
extern const struct table_spec states_table;

struct function_row {
    uint64_t function;
    const char *name;
    const char *location;
    int64_t instances;
    int32_t ranks;
    int32_t max_rank;
    int64_t time_ns;
    int64_t useful_ns;
    double thread_balance;
    double rank_balance;
    double efficiency;
    double imbalance_share;
    double lost_share;
};
extern const struct table_spec functions_table;

struct call_row {
    const char *kind;
    const char *name;
    int64_t type;
    uint64_t value;
    int64_t count;
    int64_t total_ns;
    int64_t min_ns;
    double mean_ns;
    int64_t max_ns;
    const char *location;
};
extern const struct table_spec calls_table;

struct message_row {
    int32_t sender;
    int32_t receiver;
    int64_t count;
    int64_t bytes;
};
extern const struct table_spec messages_table;

struct efficiency_row {
    const char *model;
    const char *metric;
    double value;
};
extern const struct table_spec efficiency_table;

struct late_rank_row {
    int32_t rank;
    int64_t waited_ns;
    int64_t caused_ns;
    const char *call;
    int64_t call_caused_ns;
};
extern const struct table_spec late_ranks_table;

/* The `call` of the site that takes the useful time after a rank's last call. */
#define END_SITE "(end)"

struct site_row {
    const char *call;
    const char *caller;
    const char *location;
    int64_t count;
    int64_t useful_ns;
    int64_t max_rank_useful_ns;
    int32_t max_rank;
    int32_t ranks;
    double rank_balance;
    int64_t mpi_ns;
    int64_t site;
};
extern const struct table_spec sites_table;

struct region_row {
    int64_t region;
    int64_t start_ns;
    int64_t end_ns;
    uint64_t function;
    int64_t useful_sum_ns;
    double useful_mean_ns;
    int64_t useful_max_ns;
    double load_balance;
    double efficiency;
    int32_t max_thread;
    int32_t complete;
};
extern const struct table_spec regions_table;

struct thread_function_row {
    int32_t thread;
    uint64_t function;
    int64_t useful_ns;
    int64_t useful_instructions;
    int64_t useful_cycles;
};
extern const struct table_spec thread_functions_table;

struct thread_call_row {
    int32_t thread;
    const char *kind;
    const char *name;
    int64_t type;
    uint64_t value;
    int64_t count;
    int64_t total_ns;
    int64_t min_ns;
    double mean_ns;
    int64_t max_ns;
};
extern const struct table_spec thread_calls_table;

struct counter_row {
    int32_t thread;
    int64_t type;
    const char *name;
    int64_t total;
    int64_t useful;
    int64_t live_ns;
    int64_t garbage_readings;
};
extern const struct table_spec counters_table;

struct timeline_row {
    int64_t bin;
    int64_t start_ns;
    int64_t end_ns;
    int64_t useful_ns;
    int64_t mpi_ns;
    int64_t other_ns;
};
extern const struct table_spec timeline_table;

struct burst_row {
    const char *call;
    const char *caller;
    const char *location;
    int64_t count;
    int64_t useful_ns;
    int64_t max_ns;
    int64_t mpi_ns;
};
extern const struct table_spec bursts_table;

struct wait_row {
    const char *call;
    int32_t late_rank;
    int64_t count;
    int64_t wait_ns;
    int64_t max_ns;
};
extern const struct table_spec waits_table;

struct state_record_row {
    int32_t thread;
    int32_t cpu;
    int64_t start_ns;
    int64_t end_ns;
    int64_t state;
};
extern const struct table_spec state_records_table;

struct event_record_row {
    int32_t thread;
    int32_t cpu;
    int64_t time_ns;
    int64_t type;
    uint64_t value;
};
extern const struct table_spec event_records_table;

struct message_record_row {
    int32_t thread;
    int32_t cpu;
    int64_t logical_send_ns;
    int64_t physical_send_ns;
    int32_t receiver;
    int32_t receiver_thread;
    int32_t receiver_cpu;
    int64_t logical_receive_ns;
    int64_t physical_receive_ns;
    int64_t bytes;
    int64_t tag;
};
extern const struct table_spec message_records_table;

/* All of the above, each list ended by NULL. */
extern const struct table_spec *const trace_tables[];
extern const struct table_spec *const trace_rank_tables[];

#endif
