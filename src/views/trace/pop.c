#include "views/trace/pop.h"

#include <math.h>
#include <stddef.h>

#define ALL_LOSSES "all time that is not computation"
#define UNEVEN_RANKS "uneven work between ranks"
#define STALLS "time in which even the busiest thread does not compute"
#define DEPENDENCIES "ranks waiting for each other in turn"
#define TRANSFER "time in MPI that an ideal network would save"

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
     .meaning = "time that even the busiest rank spends in MPI"},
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
    return traits & POP_REGIONS || (traits & HYBRID) == HYBRID ? bsc_hybrid_tree : bsc_tree;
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
