/* The POP hierarchies: which rows of /efficiency a model has, and how they nest. */
#ifndef SHARDPROF_VIEWS_TRACE_POP_H
#define SHARDPROF_VIEWS_TRACE_POP_H

#include <stdbool.h>

#include "views/writers/screen.h"

enum pop_model {
    POP_BSC,
    POP_ADDITIVE,
    POP_MULTIPLICATIVE,
};

/* For flag_choice, in the order of the enum. */
#define POP_MODEL_CHOICES "bsc|additive|multiplicative"

/* By the POP convention, an efficiency below the first needs attention. */
#define POP_ACCEPTABLE 0.8
#define POP_POOR 0.6

/* What a program has, and so what a factor can need of it. */
enum pop_trait {
    POP_MPI = 1 << 0,
    POP_CALLS = 1 << 1,   /* single MPI calls, which burst mode lacks */
    POP_THREADS = 1 << 2, /* regions, or a rank with several threads */
    POP_REGIONS = 1 << 3,
    POP_LED = 1 << 4, /* first threads and regions show all the work */
    POP_GPU = 1 << 5, /* devices, or calls of their runtime */
    POP_DEVICES = 1 << 6,
    POP_USEFUL_RUNTIME = 1 << 7, /* those calls count as useful time, as in OTF2 */
};

/* What a factor loses. */
enum pop_loss {
    LOSS_OF_PARTS,
    LOSS_UNEVEN_WORK,
    LOSS_UNEVEN_RANKS,
    LOSS_UNEVEN_THREADS,
    LOSS_STALLS,
    LOSS_MPI,
    LOSS_DEPENDENCIES,
    LOSS_NETWORK,
    LOSS_THREAD_RUNTIME,
    LOSS_REGIONS,
    LOSS_SERIAL_CODE,
    LOSS_OFFLOAD,
    LOSS_UNEVEN_DEVICES,
    LOSS_DEVICE_TRANSFERS,
    LOSS_IDLE_DEVICES,
};

struct pop_factor {
    const char *metric; /* as in /efficiency */
    const char *label;
    int depth;      /* the factors one deeper that follow it make it up */
    unsigned needs; /* of enum pop_trait */
    enum pop_loss loss;
    bool has_stalls;                   /* whether the formula counts I/O, locks and the like too */
    const char *meaning;               /* what lowers it, as a phrase */
    const char *label_without_regions; /* or NULL for the same */
};

const char *pop_model_name(enum pop_model model);

/* The factors that /efficiency has for such a program, each before its parts, ended by {0}. The
 * first is parallel efficiency. Any later one of depth 0 splits it in another way.
 */
const struct pop_factor *pop_tree(enum pop_model model, unsigned traits);

/* The same for its GPUs: none without them. It has the offload efficiency, unless the host's has.
 */
const struct pop_factor *pop_device_tree(enum pop_model model, unsigned traits);

/* Whether it means anything for such a program. People are shown only these. */
bool pop_applies(const struct pop_factor *factor, unsigned traits);

const char *pop_label(const struct pop_factor *factor, unsigned traits);

/* Good, weak or bad by the limits above; faint for NaN. */
enum tone pop_tone(double efficiency);

#endif
