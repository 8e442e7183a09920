/* Whether two sets of runs differ by more than their noise: a t test, with Bonferroni's correction
 * for a family of such tests. docs/commands/compare.md gives the reasons.
 */
#ifndef SHARDPROF_VIEWS_COMPARE_NOISE_H
#define SHARDPROF_VIEWS_COMPARE_NOISE_H

#include "base/map.h"
#include "profile/tree/statistics.h"

enum {
    FEWEST_RUNS = 3 /* on each side */
};

/* Tests that are made together. */
struct test_family {
    double risk; /* that any of their intervals misses the true difference */
    size_t size;
    struct map critical_values;
};

struct noise {
    double margin;  /* half the width of the interval around the difference of the means */
    double p_value; /* corrected: below the family's risk if the interval leaves 0 out */
};

/* Count the tests into `size` before the first is made. */
struct test_family test_family_make(double risk);
void test_family_free(struct test_family *family);

/* Both sides need FEWEST_RUNS. */
struct noise noise_between(struct test_family *family, const struct spread *a,
                           const struct spread *b);

/* The chance that Student's t lies further from 0 than `t`, on either side. */
double student_tail(double t, double degrees);

#endif
