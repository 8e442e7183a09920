/* Which call sites, or OpenMP functions, lose the time as a run grows: `scaling --by`.
 * docs/commands/scaling.md has the formulas.
 */
#ifndef SHARDPROF_VIEWS_SCALING_CODE_LOSSES_H
#define SHARDPROF_VIEWS_SCALING_CODE_LOSSES_H

#include "views/scaling/scaling.h"

/* Times are those of the mean rank. */
struct code_in_run {
    double time_ns;
    double useful_ns; /* of its first thread before a call, or of its mean thread in a function */
    double instructions;
    double cycles;

    /* Against the reference, had it scaled perfectly. */
    double lost_ns;
    double lost_computing_ns;
    double lost_waiting_ns;
    double instruction_scalability;
    double ipc_scalability;
};

struct code_loss {
    const char *call;     /* "" for a function */
    const char *function; /* as stored */
    const char *location;
    bool is_rest; /* the time that belongs to no site, or to no function */
    size_t order; /* of appearance */
    double weight_ns;
    struct code_in_run *runs; /* one for each trace */
};

struct code_losses {
    const struct scaling *scaling; /* borrowed */
    bool is_by_site;
    size_t ranked_run;   /* the largest that is not the reference */
    struct vector codes; /* struct code_loss, the most time lost in that run first */
    struct arena arena;
};

/* `by` is the value of the flag. It may add to the warnings of `scaling`. Free the losses after a
 * failure too; zeroed ones may be freed.
 */
MUST_CHECK bool code_losses_load(struct code_losses *losses, struct scaling *scaling,
                                 const char *by, struct error *error);
void code_losses_free(struct code_losses *losses);

#endif
