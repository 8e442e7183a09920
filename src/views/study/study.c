#include "views/study/study.h"

#include <math.h>

#include "base/integers.h"
#include "base/text.h"

/* A root and the total are fitted alike, but for their noise. */
#define MOST_SHARE 1.05

enum {
    SHOWN_FRAMES = 2
};

bool study_is_asked_for(const struct study_options *options)
{
    const struct timing_options *timings = &options->timings;

    return options->predict > 0 || timings->by != NULL || timings->metric != NULL ||
           timings->inclusive || timings->where.count > 0;
}

static double size_at(const struct study *study, size_t index)
{
    return timings_size(&study->timings, index)->size;
}

static double mean_at(const struct study *study, int32_t item, size_t size)
{
    struct spread runs = timings_at(&study->timings, item, size);

    return runs.count > 0 ? spread_mean(&runs) : NAN;
}

struct study_point study_point(const struct study *study, int32_t item, size_t size)
{
    struct spread runs = timings_at(&study->timings, item, size);
    double factor = size_at(study, size) / size_at(study, 0);
    struct study_point point = {
        .run_count = runs.count,
        .mean = mean_at(study, item, size),
        .stddev = runs.count > 1 ? sqrt(runs.squares / (double)(runs.count - 1)) : NAN,
        .min = runs.count > 0 ? runs.min : NAN,
        .max = runs.count > 0 ? runs.max : NAN,
        .ideal = mean_at(study, item, 0) / (study->is_weak ? 1 : factor),
    };

    if (study->timings.is_ratio) {
        point.ideal = mean_at(study, item, 0);
    }
    point.efficiency = !study->timings.is_ratio && point.mean > 0 && point.ideal >= 0
                           ? point.ideal / point.mean
                           : NAN;
    point.speedup = point.efficiency * factor;
    point.lost = point.mean - point.ideal;
    return point;
}

/* A profile has no count of the work. But a rank's time falls only if the problem is shared out, so
 * the line is drawn halfway, on a logarithmic scale, between the two ideals.
 */
static void choose_kind(struct study *study, enum scaling_kind kind)
{
    bool falls = false;

    for (size_t i = 1; i < study->timings.sizes.count; i++) {
        falls |= mean_at(study, WHOLE_RUN, i) <
                 mean_at(study, WHOLE_RUN, 0) * sqrt(size_at(study, 0) / size_at(study, i));
    }
    study->is_weak = kind == SCALING_WEAK || (kind == SCALING_AUTO && !falls);
    if (kind != SCALING_AUTO) {
        study->reason = "as asked";
    } else {
        study->reason = falls ? "guessed from a total that falls; see --scaling"
                              : "guessed from a total that does not fall much; see --scaling";
    }
}

static void fit_region(const struct study *study, struct study_region *region)
{
    size_t largest = study_largest(study);
    double values[MOST_SIZES];
    double errors[MOST_SIZES];

    for (size_t i = 0; i <= largest; i++) {
        struct study_point point = study_point(study, region->item, i);

        if (!isfinite(point.mean)) {
            return;
        }
        values[i] = point.mean;
        errors[i] = point.run_count > 1 ? point.stddev / sqrt((double)point.run_count) : 0;
    }

    /* The model is chosen afresh too, so that the largest size has no part in its own prediction.
     */
    struct growth of_others = growth_fit(&study->fitter, values, errors, largest);
    region->left_out = fmax(growth_at(&of_others, size_at(study, largest)), 0);
    region->growth = growth_fit(&study->fitter, values, errors, largest + 1);
}

static bool is_sum_of_fits(const struct study *study)
{
    const struct timings *timings = &study->timings;

    return study->is_fitted && timings->has_total && !timings->is_inclusive && timings->per != NULL;
}

static double fitted_value(const struct study_region *region, double size)
{
    return region->growth.model != NULL ? fmax(growth_at(&region->growth, size), 0) : NAN;
}

double study_predict(const struct study *study, const struct study_region *region, double size)
{
    double sum = 0;

    if (region->item != WHOLE_RUN || !is_sum_of_fits(study)) {
        return fitted_value(region, size);
    }
    for (size_t i = 0; i < study->regions.count; i++) {
        sum += fitted_value(vector_at(&study->regions, i), size);
    }
    return sum;
}

static struct study_region make_region(const struct study *study, int32_t item)
{
    struct study_region region = {item, study_point(study, item, study_largest(study)).lost,
                                  .left_out = NAN, .predicted = NAN};

    if (item == WHOLE_RUN && is_sum_of_fits(study)) {
        region.left_out = 0;
        for (size_t i = 0; i < study->regions.count; i++) {
            region.left_out +=
                ((const struct study_region *)vector_at(&study->regions, i))->left_out;
        }
    } else if (study->is_fitted) {
        fit_region(study, &region);
    }
    if (study->predict > 0) {
        region.predicted = study_predict(study, &region, study->predict);
    }
    return region;
}

/* The greatest first, and NaN last. */
static int compare_figures(double a, double b)
{
    return THREE_WAY(isnan(b) ? -INFINITY : b, isnan(a) ? -INFINITY : a);
}

static int compare_losses(const void *left, const void *right)
{
    const struct study_region *a = left;
    const struct study_region *b = right;
    int order = compare_figures(a->lost, b->lost);

    return order != 0 ? order : THREE_WAY(a->item, b->item);
}

/* For a ratio, which may be better high or low. */
static int compare_changes(const void *left, const void *right)
{
    const struct study_region *a = left;
    const struct study_region *b = right;

    return compare_losses(&(struct study_region){a->item, .lost = fabs(a->lost)},
                          &(struct study_region){b->item, .lost = fabs(b->lost)});
}

static int compare_predictions(const void *left, const void *right)
{
    const struct study_region *a = *(const struct study_region *const *)left;
    const struct study_region *b = *(const struct study_region *const *)right;
    int order = compare_figures(a->predicted, b->predicted);

    return order != 0 ? order : THREE_WAY(a, b);
}

static void rank_regions(struct study *study)
{
    const int32_t *items = study->timings.regions.items;

    for (size_t i = 0; i < study->timings.regions.count; i++) {
        struct study_region region = make_region(study, items[i]);
        vector_append(&study->regions, &region, 1);
    }
    vector_sort(&study->regions, study->timings.is_ratio ? compare_changes : compare_losses);
    study->total = make_region(study, WHOLE_RUN);

    for (size_t i = 0; i < study->regions.count; i++) {
        *(const struct study_region **)vector_push(&study->dominant) =
            vector_at(&study->regions, i);
    }
    vector_sort(&study->dominant, compare_predictions);

    const struct study_region *const *dominant = study->dominant.items;
    study->has_outgrown_total =
        study->dominant.count > 0 && dominant[0]->predicted > MOST_SHARE * study->total.predicted;
    if (study->has_outgrown_total) {
        study->total.predicted = NAN;
    }
}

bool study_load(struct study *study, const struct vector *paths,
                const struct study_options *options, enum scaling_kind kind, struct error *error)
{
    double sizes[MOST_SIZES];

    *study = (struct study){.predict = options->predict,
                            .regions = VECTOR_OF(struct study_region),
                            .dominant = VECTOR_OF(const struct study_region *)};
    if (!timings_load(&study->timings, paths, &options->timings, error)) {
        return false;
    }

    size_t count = study->timings.sizes.count;
    study->is_fitted = count >= FEWEST_FITTED_SIZES;
    if (study->predict > 0 && !study->is_fitted) {
        return FAIL(error, "%s: --predict needs runs of four sizes or more, but %s has %zu values",
                    *(const char **)paths->items, study->timings.key, count);
    }

    for (size_t i = 0; i < count; i++) {
        sizes[i] = size_at(study, i);
    }
    study->fitter = fitter_make(sizes, count);
    choose_kind(study, kind);
    rank_regions(study);
    return true;
}

void study_free(struct study *study)
{
    timings_free(&study->timings);
    fitter_free(&study->fitter);
    vector_free(&study->regions);
    vector_free(&study->dominant);
}

double study_error(const struct study *study, const struct study_region *region)
{
    double measured = mean_at(study, region->item, study_largest(study));

    return measured > 0 ? region->left_out / measured - 1 : NAN;
}

const char *study_formula(const struct study *study, const struct study_region *region,
                          struct vector *text)
{
    text->count = 0;
    if (region->growth.model != NULL) {
        growth_append_formula(text, &region->growth);
    } else if (region->item == WHOLE_RUN && is_sum_of_fits(study)) {
        text_append(text, "the sum of the regions");
    }
    return text_string(text);
}

const char *study_short_path(const struct study *study, const struct study_region *region,
                             struct vector *text)
{
    label_tree_caption(&study->timings.items, region->item, SHOWN_FRAMES, text);
    text_append(text, region->item == WHOLE_RUN ? "total" : "");
    return text_string(text);
}
