/* The tables of a run on GPUs. They are absent from the result of any other. */
#ifndef SHARDPROF_TABLES_GPU_TABLES_H
#define SHARDPROF_TABLES_GPU_TABLES_H

#include "base/table.h"

/* The `kind` of a kernel. */
#define KERNEL_COMPUTATION "computation"
#define KERNEL_COMMUNICATION "communication"

/* The `role` of a runtime call, and with the last three, what a host did during a gap. */
#define ROLE_LAUNCH "launch"
#define ROLE_SYNCHRONISE "synchronise"
#define ROLE_COPY "copy"
#define ROLE_RUNTIME "runtime"
#define ROLE_MPI "mpi"
#define ROLE_USEFUL "useful"
#define ROLE_OTHER "other"

struct device_row {
    int32_t rank;
    int32_t device;
    int64_t kernel_ns;
    int64_t transfer_ns;
    int64_t hidden_ns;
    int32_t streams;
    int32_t first_rank;
    int64_t shared_kernel_ns;
    int64_t shared_transfer_ns;
    int64_t shared_hidden_ns;
};
extern const struct table_spec devices_table;

struct kernel_row {
    const char *name;
    int64_t count;
    int64_t total_ns;
    int64_t min_ns;
    int64_t max_ns;
    const char *kind;
};
extern const struct table_spec kernels_table;

struct copy_row {
    const char *direction;
    int64_t count;
    int64_t total_ns;
    int64_t bytes;
    int64_t sized_ns;
};
extern const struct table_spec copies_table;

struct gpu_call_row {
    const char *name;
    const char *role;
    int64_t count;
    int64_t total_ns;
    int64_t useful_ns;
};
extern const struct table_spec gpu_calls_table;

struct device_gap_row {
    int32_t rank;
    int32_t device;
    int64_t start_ns;
    int64_t end_ns;
    int64_t idle_ns;
    int32_t thread;
    const char *activity;
    int64_t activity_ns;
    const char *call;
};
extern const struct table_spec device_gaps_table;

struct device_bin_row {
    int32_t device;
    int64_t bin;
    int64_t start_ns;
    int64_t end_ns;
    int64_t kernel_ns;
    int64_t transfer_ns;
    int64_t idle_ns;
};
extern const struct table_spec device_timeline_table;

/* All of the above, ended by NULL. */
extern const struct table_spec *const gpu_tables[];

#endif
