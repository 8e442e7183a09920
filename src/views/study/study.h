/* How each region of a program scales, from profiles of several sizes. docs/commands/studies.md has
 * the formulas.
 */
#ifndef SHARDPROF_VIEWS_STUDY_STUDY_H
#define SHARDPROF_VIEWS_STUDY_STUDY_H

#include "views/scaling/scaling.h"
#include "views/study/growth.h"
#include "views/study/timings.h"

enum {
    FEWEST_FITTED_SIZES = 4
};

struct study_options {
    struct timing_options timings;
    double predict; /* a size, or 0 */
};

#define STUDY_FLAGS "--by KEY, --predict, --metric, --inclusive and --where"

/* Whether any of them was given. */
bool study_is_asked_for(const struct study_options *options);

/* A region at one size. Each figure is NaN where it is not known. */
struct study_point {
    uint64_t run_count;
    double mean;
    double stddev; /* of the runs, as a sample */
    double min;
    double max;
    double ideal;
    double speedup;
    double efficiency;
    double lost; /* the mean beyond the ideal */
};

struct study_region {
    int32_t item;
    double lost; /* at the largest size */

    /* The model is NULL, and the figures NaN, without a fit. */
    struct growth growth;
    double left_out;  /* what a fit of the other sizes gives for the largest */
    double predicted; /* at the size of --predict */
};

struct study {
    struct timings timings;
    bool is_weak;
    const char *reason; /* why that kind, as a phrase */
    bool is_fitted;
    double predict;
    bool has_outgrown_total; /* a region is predicted above the total, which so has no prediction */

    struct fitter fitter;
    struct study_region total; /* without a model of its own if it is the sum of the regions' */
    struct vector regions;     /* struct study_region, the greatest loss first */
    struct vector dominant;    /* const struct study_region *, the greatest prediction first */
};

/* `paths` is a VECTOR_OF(const char *). Free the study after a failure too. */
MUST_CHECK bool study_load(struct study *study, const struct vector *paths,
                           const struct study_options *options, enum scaling_kind kind,
                           struct error *error);
void study_free(struct study *study);

static inline size_t study_largest(const struct study *study)
{
    return study->timings.sizes.count - 1;
}

/* `size` is an index. */
struct study_point study_point(const struct study *study, int32_t item, size_t size);

/* By the fit, and never below 0. NaN without one. */
double study_predict(const struct study *study, const struct study_region *region, double size);

/* The error of `left_out`, as a fraction of what was measured. */
double study_error(const struct study *study, const struct study_region *region);

/* These replace `text`, a VECTOR_OF(char), and return it. The formula is "" without a fit. */
const char *study_formula(const struct study *study, const struct study_region *region,
                          struct vector *text);
const char *study_short_path(const struct study *study, const struct study_region *region,
                             struct vector *text);

#endif
