/* Inclusive values from exclusive ones, and the reverse, for one thread at a time.
 *
 * The cost follows the nodes that the thread reached and their ancestors, not the whole tree.
 */
#ifndef SHARDPROF_PROFILE_TREE_DERIVE_H
#define SHARDPROF_PROFILE_TREE_DERIVE_H

#include "profile/tree/local_profile.h"

struct deriver {
    const int32_t *parents; /* borrowed */
    uint32_t *places;       /* of each node in `visits`, plus 1; all 0 between calls */
    struct vector visits;   /* the nodes reached, parents first */

    /* Each metric's cells as a list, so that a rule need not look through those of the others. */
    uint32_t *first_cells;    /* of each metric, plus 1; all 0 between calls */
    struct vector next_cells; /* of uint32_t: for each cell, its metric's next, plus 1 */
};

struct deriver deriver_make(const int32_t *parents, size_t node_count, size_t metric_count);
void deriver_free(struct deriver *deriver);

/* Appends the cells of every RULE_INCLUSIVE and RULE_SELF to a thread's cells, which have no key
 * twice. Sources are among the cells given: one rule does not see what another derives.
 */
void derive(struct deriver *deriver, const struct rule *rules, size_t rule_count,
            struct vector *cells);

#endif
