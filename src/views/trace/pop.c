#include "views/trace/pop.h"

#include <math.h>
#include <stddef.h>

#include "base/compiler.h"

#define ALL_LOSSES "all time that is not computation"
#define UNEVEN_RANKS "uneven work between ranks"
#define STALLS "time in which even the busiest thread does not compute"
#define DEPENDENCIES "ranks waiting for each other in turn"
#define TRANSFER "time in MPI that an ideal network would save"
#define IN_MPI "time that even the busiest rank spends in MPI"
#define OFFLOAD "the host's time in the GPU's runtime, and its idle threads"

enum {
    HYBRID = POP_MPI | POP_THREADS
};

/* clang-format off */
static const struct pop_factor bsc_tree[] = {
    {"parallel_efficiency", "Parallel efficiency", 0, .meaning = ALL_LOSSES},
    {"load_balance", "Load balance", 1, 0, LOSS_UNEVEN_WORK,
     .meaning = "uneven work between ranks or threads"},
    {"communication_efficiency", "Communication efficiency", 1, 0, LOSS_STALLS,
     .has_stalls = true, .meaning = STALLS},
    {"serialisation_efficiency", "Serialisation efficiency", 2, POP_CALLS, LOSS_DEPENDENCIES,
     .meaning = DEPENDENCIES},
    {"transfer_efficiency", "Transfer efficiency", 2, POP_CALLS, LOSS_NETWORK,
     .has_stalls = true, .meaning = TRANSFER},
    {0},
};

static const struct pop_factor bsc_hybrid_tree[] = {
    {"parallel_efficiency", "Parallel efficiency", 0, .meaning = ALL_LOSSES},
    {"load_balance", "Load balance", 1, 0, LOSS_UNEVEN_WORK,
     .meaning = "uneven work between all threads"},
    {"mpi_load_balance", "MPI load balance", 2, HYBRID, LOSS_UNEVEN_RANKS, .meaning = UNEVEN_RANKS},
    {"openmp_load_balance", "OpenMP load balance", 2, HYBRID, LOSS_UNEVEN_THREADS,
     .meaning = "serial code and uneven work between a rank's threads",
     .label_without_regions = "Thread load balance"},
    {"communication_efficiency", "Communication efficiency", 1, 0, LOSS_STALLS,
     .has_stalls = true, .meaning = STALLS},
    {"mpi_communication_efficiency", "MPI communication efficiency", 2, HYBRID, LOSS_MPI,
     .meaning = IN_MPI},
    {"serialisation_efficiency", "Serialisation efficiency", 3, POP_CALLS, LOSS_DEPENDENCIES,
     .meaning = DEPENDENCIES},
    {"transfer_efficiency", "Transfer efficiency", 3, POP_CALLS, LOSS_NETWORK, .meaning = TRANSFER},
    {"openmp_communication_efficiency", "OpenMP communication efficiency", 2, HYBRID,
     LOSS_THREAD_RUNTIME, .has_stalls = true,
     .meaning = "forks, joins, barriers, locks and other stalls outside MPI",
     .label_without_regions = "Thread communication efficiency"},
    {"mpi_parallel_efficiency", "MPI parallel efficiency", 0, HYBRID,
     .meaning = "the MPI losses together"},
    {"openmp_parallel_efficiency", "OpenMP parallel efficiency", 0, HYBRID,
     .meaning = "the losses outside MPI together",
     .label_without_regions = "Thread parallel efficiency"},
    {0},
};

static const struct pop_factor bsc_host_tree[] = {
    {"parallel_efficiency", "Host parallel efficiency", 0, .meaning = ALL_LOSSES},
    {"mpi_parallel_efficiency", "MPI parallel efficiency", 1, POP_MPI,
     .meaning = "the MPI losses together"},
    {"mpi_load_balance", "MPI load balance", 2, POP_MPI, LOSS_UNEVEN_RANKS,
     .meaning = UNEVEN_RANKS},
    {"mpi_communication_efficiency", "MPI communication efficiency", 2, POP_MPI, LOSS_MPI,
     .meaning = IN_MPI},
    {"serialisation_efficiency", "Serialisation efficiency", 3, POP_CALLS, LOSS_DEPENDENCIES,
     .meaning = DEPENDENCIES},
    {"transfer_efficiency", "Transfer efficiency", 3, POP_CALLS, LOSS_NETWORK, .meaning = TRANSFER},
    {"device_offload_efficiency", "Offload efficiency", 1, 0, LOSS_OFFLOAD, .meaning = OFFLOAD},
    {"load_balance", "Host load balance", 0, .meaning = "uneven work between all CPU threads"},
    {"communication_efficiency", "Host communication efficiency", 0, .meaning = STALLS},
    {0},
};

static const struct pop_factor device_tree[] = {
    {"device_offload_efficiency", "Offload efficiency", 0, 0, LOSS_OFFLOAD, .meaning = OFFLOAD},
    {"device_parallel_efficiency", "Device parallel efficiency", 0, POP_DEVICES,
     .meaning = "all time in which devices do not compute"},
    {"device_load_balance", "Device load balance", 1, POP_DEVICES, LOSS_UNEVEN_DEVICES,
     .meaning = "uneven work between devices"},
    {"device_communication_efficiency", "Device communication", 1, POP_DEVICES,
     LOSS_DEVICE_TRANSFERS, .meaning = "transfers that no kernel hides"},
    {"device_orchestration_efficiency", "Orchestration efficiency", 1, POP_DEVICES,
     LOSS_IDLE_DEVICES, .meaning = "time in which even the busiest device has no work"},
    {0},
};

static const struct pop_factor pypop_tree[] = {
    {"parallel_efficiency", "Parallel efficiency", 0, .meaning = ALL_LOSSES},
    {"process_efficiency", "Process efficiency", 1, POP_LED,
     .meaning = "the losses of whole ranks"},
    {"load_balance", "Load balance", 2, POP_LED, LOSS_UNEVEN_RANKS, .meaning = UNEVEN_RANKS},
    {"communication_efficiency", "Communication efficiency", 2, POP_LED, LOSS_STALLS,
     .has_stalls = true, .meaning = "time in which even the busiest rank does not compute"},
    {"serialisation_efficiency", "Serialisation efficiency", 3, POP_LED | POP_CALLS,
     LOSS_DEPENDENCIES, .has_stalls = true, .meaning = DEPENDENCIES},
    {"transfer_efficiency", "Transfer efficiency", 3, POP_LED | POP_CALLS, LOSS_NETWORK,
     .meaning = TRANSFER},
    {"thread_efficiency", "Thread efficiency", 1, POP_REGIONS,
     .meaning = "the losses between the threads of a rank"},
    {"openmp_region_efficiency", "OpenMP region efficiency", 2, POP_REGIONS, LOSS_REGIONS,
     .meaning = "imbalance and overhead within regions"},
    {"serial_region_efficiency", "Serial region efficiency", 2, POP_REGIONS, LOSS_SERIAL_CODE,
     .meaning = "threads idle while the first runs serial code"},
    {0},
};
/* clang-format on */

const char *pop_model_name(enum pop_model model)
{
    static const char *const names[] = {
        [POP_BSC] = "bsc",
        [POP_ADDITIVE] = "additive",
        [POP_MULTIPLICATIVE] = "multiplicative",
    };

    return names[model];
}

const struct pop_factor *pop_tree(enum pop_model model, unsigned traits)
{
    if (model != POP_BSC) {
        return pypop_tree;
    }
    if ((traits & (POP_GPU | POP_REGIONS | POP_USEFUL_RUNTIME)) == POP_GPU) {
        return bsc_host_tree;
    }
    return traits & POP_REGIONS || (traits & HYBRID) == HYBRID ? bsc_hybrid_tree : bsc_tree;
}

const struct pop_factor *pop_device_tree(enum pop_model model, unsigned traits)
{
    if (!(traits & POP_GPU)) {
        return &device_tree[COUNT_OF(device_tree) - 1];
    }
    return pop_tree(model, traits) == bsc_host_tree ? &device_tree[1] : device_tree;
}

bool pop_applies(const struct pop_factor *factor, unsigned traits)
{
    return (factor->needs & traits) == factor->needs;
}

const char *pop_label(const struct pop_factor *factor, unsigned traits)
{
    bool has_own = !(traits & POP_REGIONS) && factor->label_without_regions != NULL;

    return has_own ? factor->label_without_regions : factor->label;
}

enum tone pop_tone(double efficiency)
{
    if (isnan(efficiency)) {
        return TONE_FAINT;
    }
    if (efficiency < POP_POOR) {
        return TONE_BAD;
    }
    return efficiency < POP_ACCEPTABLE ? TONE_WEAK : TONE_GOOD;
}
