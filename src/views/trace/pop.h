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

struct pop_factor {
    const char *metric; /* as in /efficiency */
    const char *label;
    int depth;        /* the factors one deeper that follow it make it up */
    const char *loss; /* what lowers it, as a phrase */
};

const char *pop_model_name(enum pop_model model);

/* The factors, each before its parts, ended by {0}. The first is parallel efficiency. Any later
 * one of depth 0 splits it in another way.
 */
const struct pop_factor *pop_tree(enum pop_model model, bool has_regions);

/* Whether it comes from the ideal-network replay. */
bool pop_needs_replay(const struct pop_factor *factor);

/* Good, weak or bad by the limits above; faint for NaN. */
enum tone pop_tone(double efficiency);

#endif
