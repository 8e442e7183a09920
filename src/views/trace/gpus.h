/* What the views say of a trace's GPUs, for the analysed application. */
#ifndef SHARDPROF_VIEWS_TRACE_GPUS_H
#define SHARDPROF_VIEWS_TRACE_GPUS_H

#include "store/result.h"
#include "tables/gpu_tables.h"

struct trace_gpus {
    struct table devices; /* a row for each, that of its first rank; the most kernel time first */
    struct table kernels; /* the most time first, as are the next two */
    struct table calls;
    struct table gaps;
    struct table copies;
    size_t shared_count; /* of the devices, that several ranks use */

    /* Sums over the devices. */
    double kernel_ns;
    double transfer_ns;
    double hidden_ns;

    /* Sums over the calls. */
    double call_ns;
    double useful_call_ns;
};

/* Keeps the ranks from `first_rank` to `last_rank`. Free it after a failure too. */
MUST_CHECK bool trace_gpus_load(struct trace_gpus *gpus, const struct result *result,
                                int32_t first_rank, int32_t last_rank, struct error *error);
void trace_gpus_free(struct trace_gpus *gpus);

/* Those of enum pop_trait that GPUs give. */
unsigned gpus_traits(const struct trace_gpus *gpus);

/* The host's time in the calls of one role. */
double gpus_time_in(const struct trace_gpus *gpus, const char *role);

/* The share of the transfers that runs behind kernels; NaN without any. */
double gpus_hidden_share(const struct trace_gpus *gpus);

/* "device 1 of rank 0". */
const char *describe_device(struct arena *texts, int32_t rank, int32_t device);

/* What the host did during a gap, as a phrase: "in MPI (MPI_Allreduce)". */
const char *describe_gap_host(struct arena *texts, const struct device_gap_row *gap);

#endif
