/* What a profile shows, in plain sentences, for `show` and the report alike.
 *
 * These append to a VECTOR_OF(const char *), and keep the texts in `texts`. Sentences hold names
 * from the profile: escape them for their destination.
 */
#ifndef SHARDPROF_VIEWS_PROFILE_FINDINGS_H
#define SHARDPROF_VIEWS_PROFILE_FINDINGS_H

#include "views/profile/hot_tree.h"

struct profile_finding {
    double loss; /* on a mean rank, in the measure's unit; NaN if it is no loss */
    const char *text;
    const char *advice;  /* what to try next, or "" */
    const char *section; /* the id of the report's section that shows it */
};

/* A few, each with its number: the total, the costliest code, the share of MPI, and the imbalance
 * that costs most. There is always at least one.
 */
void profile_findings(const struct hot_tree *tree, struct vector *sentences, struct arena *texts);

/* The same ones, for a VECTOR_OF(struct profile_finding). */
void profile_findings_with_advice(const struct hot_tree *tree, struct vector *findings,
                                  struct arena *texts);

/* Appends the texts of such findings. */
void profile_finding_texts(const struct vector *findings, struct vector *sentences);

/* What changes the meaning of every figure, such as runs that lack the metric. */
void profile_cautions(const struct hot_tree *tree, struct vector *sentences, struct arena *texts);

#endif
