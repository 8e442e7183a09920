/* How a value grows with the size of a run: the model that best predicts each size from the others.
 * docs/commands/studies.md lists the models and gives the rule.
 */
#ifndef SHARDPROF_VIEWS_STUDY_GROWTH_H
#define SHARDPROF_VIEWS_STUDY_GROWTH_H

#include <stdbool.h>

#include "base/vector.h"

enum {
    MOST_SIZES = 128,
    MOST_COEFFICIENTS = 3,
};

/* p^(numerator / denominator) log2(p)^logarithms */
struct term {
    int numerator;
    int denominator;
    int logarithms;
};

struct model {
    struct term terms[MOST_COEFFICIENTS];
    bool is_exponent; /* the sum of the terms is log2 of the value */
    size_t term_count;
    double complexity;
};

struct growth {
    const struct model *model; /* belongs to the fitter */
    double coefficients[MOST_COEFFICIENTS];
};

struct fitter {
    struct vector models; /* struct model */
    struct vector bases;  /* double: each term of each model at each size */
    size_t size_count;
};

/* At most MOST_SIZES, above 0 and rising. */
struct fitter fitter_make(const double *sizes, size_t count);
void fitter_free(struct fitter *fitter);

/* Fits the values at the first `count` sizes, three at least. `errors` holds their standard errors,
 * or 0 where these are not known.
 */
struct growth growth_fit(const struct fitter *fitter, const double *values, const double *errors,
                         size_t count);

double growth_at(const struct growth *growth, double size);

/* Appends a formula in p, such as "0.5 + 80 p^-1", to a VECTOR_OF(char). */
void growth_append_formula(struct vector *text, const struct growth *growth);

#endif
