#include "views/study/growth.h"

#include <math.h>

#include "base/text.h"

/* Relative errors below this tell no model from another. */
#define LEAST_ERROR 1e-4

/* clang-format off */
#define CONSTANT {0, 1, 0}
#define LINEAR {1, 1, 0}
/* clang-format on */

static const struct model NAMED_MODELS[] = {
    {{CONSTANT}, false, 1, 0},
    {{CONSTANT, {0, 1, 1}}, true, 2, 2}, /* a power with any exponent */
    {{CONSTANT, LINEAR, {2, 1, 0}}, false, 3, 2.5},
    {{CONSTANT, LINEAR}, true, 2, 5}, /* a wrong exponential misleads most */
};

/* The exponents that algorithms commonly have, and how unusual each is. */
static const struct exponent {
    int numerator;
    int denominator;
    double complexity;
} EXPONENTS[] = {
    {-1, 1, 0},  {-2, 3, 0.5}, {-1, 2, 0.5}, {-1, 3, 0.5}, {0, 1, 0}, {1, 3, 0.5}, {1, 2, 0.5},
    {2, 3, 0.5}, {1, 1, 0},    {3, 2, 1},    {2, 1, 0.5},  {3, 1, 1}, {4, 1, 1},
};

/* The values to fit. Errors are taken relative to `scales`. */
struct series {
    const double *values;
    double scales[MOST_SIZES];
    size_t count;
    bool is_positive;
};

static double term_at(struct term term, double size)
{
    return pow(size, (double)term.numerator / term.denominator) * pow(log2(size), term.logarithms);
}

static void list_models(struct vector *models)
{
    vector_append(models, NAMED_MODELS, COUNT_OF(NAMED_MODELS));
    for (size_t i = 0; i < COUNT_OF(EXPONENTS); i++) {
        int fewest = EXPONENTS[i].numerator == 0 ? 1 : 0;

        for (int logarithms = fewest; logarithms <= 2; logarithms++) {
            struct term term = {EXPONENTS[i].numerator, EXPONENTS[i].denominator, logarithms};
            double complexity = EXPONENTS[i].complexity + 0.5 * (logarithms - fewest);

            vector_append(models, &(struct model){{term}, false, 1, 0.5 + complexity}, 1);
            vector_append(models, &(struct model){{CONSTANT, term}, false, 2, 1 + complexity}, 1);
        }
    }
}

struct fitter fitter_make(const double *sizes, size_t count)
{
    struct fitter fitter = {VECTOR_OF(struct model), VECTOR_OF(double), count};

    list_models(&fitter.models);
    for (size_t i = 0; i < fitter.models.count; i++) {
        const struct model *model = vector_at(&fitter.models, i);

        for (size_t term = 0; term < model->term_count; term++) {
            for (size_t size = 0; size < count; size++) {
                *(double *)vector_push(&fitter.bases) = term_at(model->terms[term], sizes[size]);
            }
        }
    }
    return fitter;
}

void fitter_free(struct fitter *fitter)
{
    vector_free(&fitter->models);
    vector_free(&fitter->bases);
}

/* Takes from `column` its part along the unit vector, and returns the length of that part. */
static double project_out(double *column, const double *unit, size_t count)
{
    double length = 0;

    for (size_t i = 0; i < count; i++) {
        length += column[i] * unit[i];
    }
    for (size_t i = 0; i < count; i++) {
        column[i] -= length * unit[i];
    }
    return length;
}

static double normalise(double *column, size_t count)
{
    double squares = 0;

    for (size_t i = 0; i < count; i++) {
        squares += column[i] * column[i];
    }

    double length = sqrt(squares);
    for (size_t i = 0; i < count; i++) {
        column[i] /= length;
    }
    return length;
}

/* Least squares by modified Gram-Schmidt. It leaves the columns orthonormal, and the residuals in
 * `target`.
 */
static void solve(double (*columns)[MOST_SIZES], size_t terms, double *target, size_t count,
                  double *coefficients)
{
    double triangle[MOST_COEFFICIENTS][MOST_COEFFICIENTS];

    for (size_t k = 0; k < terms; k++) {
        for (size_t j = 0; j < k; j++) {
            triangle[j][k] = project_out(columns[k], columns[j], count);
        }
        triangle[k][k] = normalise(columns[k], count);
        coefficients[k] = project_out(target, columns[k], count);
    }
    for (size_t k = terms; k-- > 0;) {
        for (size_t j = k + 1; j < terms; j++) {
            coefficients[k] -= triangle[k][j] * coefficients[j];
        }
        coefficients[k] /= triangle[k][k];
    }
}

/* Sets the coefficients, and returns the root mean square of the relative errors with which the
 * other sizes predict each one. That is its residual over one minus its leverage.
 */
static double fit_model(struct growth *growth, const double *basis, size_t stride,
                        const struct series *series)
{
    const struct model *model = growth->model;
    double columns[MOST_COEFFICIENTS][MOST_SIZES];
    double target[MOST_SIZES];
    double squares = 0;

    for (size_t i = 0; i < series->count; i++) {
        double value = series->values[i];
        double weight = (model->is_exponent ? value * M_LN2 : 1) / series->scales[i];

        target[i] = weight * (model->is_exponent ? log2(value) : value);
        for (size_t k = 0; k < model->term_count; k++) {
            columns[k][i] = weight * basis[k * stride + i];
        }
    }
    solve(columns, model->term_count, target, series->count, growth->coefficients);

    for (size_t i = 0; i < series->count; i++) {
        double leverage = 0;

        for (size_t k = 0; k < model->term_count; k++) {
            leverage += columns[k][i] * columns[k][i];
        }
        squares += pow(target[i] / (1 - leverage), 2);
    }
    return sqrt(squares / (double)series->count);
}

/* A cost cannot fall below 0 as the size grows, so the term that lasts must not be negative. */
static bool stays_positive(const struct growth *growth)
{
    const struct model *model = growth->model;
    size_t last = model->term_count - 1;

    return model->is_exponent ||
           growth->coefficients[model->terms[last].numerator < 0 ? 0 : last] >= 0;
}

/* An early value near 0 must not outweigh those from which a prediction starts. */
static void find_scales(struct series *series)
{
    const double *values = series->values;
    double least = (fabs(values[series->count - 1]) + fabs(values[series->count - 2])) / 4;
    double greatest = 0;

    series->is_positive = true;
    for (size_t i = 0; i < series->count; i++) {
        series->is_positive &= values[i] > 0;
        greatest = fmax(greatest, fabs(values[i]));
    }
    if (least == 0) {
        least = greatest > 0 ? greatest : 1;
    }
    for (size_t i = 0; i < series->count; i++) {
        series->scales[i] = fmax(fabs(values[i]), least);
    }
}

struct growth growth_fit(const struct fitter *fitter, const double *values, const double *errors,
                         size_t count)
{
    struct series series = {.values = values, .count = count};
    const double *basis = fitter->bases.items;
    struct growth best = {0};
    double best_score = INFINITY;
    double noise = 0;

    find_scales(&series);
    for (size_t i = 0; i < count; i++) {
        noise += pow(errors[i] / series.scales[i], 2) / (double)count;
    }
    noise = fmax(sqrt(noise), LEAST_ERROR);

    for (size_t i = 0; i < fitter->models.count; i++) {
        const struct model *model = vector_at(&fitter->models, i);
        struct growth growth = {.model = model};

        if (count >= 2 * model->term_count - 1 && (series.is_positive || !model->is_exponent)) {
            double error = fit_model(&growth, basis, fitter->size_count, &series);
            double score = hypot(error, noise) * exp2(model->complexity);

            if (best.model == NULL || (score < best_score && stays_positive(&growth))) {
                best = growth;
                best_score = score;
            }
        }
        basis += model->term_count * fitter->size_count;
    }
    return best;
}

double growth_at(const struct growth *growth, double size)
{
    double sum = 0;

    for (size_t k = 0; k < growth->model->term_count; k++) {
        sum += growth->coefficients[k] * term_at(growth->model->terms[k], size);
    }
    return growth->model->is_exponent ? exp2(sum) : sum;
}

static void append_term(struct vector *text, struct term term)
{
    if (term.denominator > 1) {
        text_printf(text, " p^(%d/%d)", term.numerator, term.denominator);
    } else if (term.numerator == -1) {
        text_append(text, " / p");
    } else if (term.numerator == 1) {
        text_append(text, " p");
    } else if (term.numerator != 0) {
        text_printf(text, " p^%d", term.numerator);
    }
    if (term.logarithms > 0) {
        text_append(text, term.numerator == -term.denominator ? " *" : "");
        text_append(text, term.logarithms == 1 ? " log2(p)" : " log2(p)^2");
    }
}

void growth_append_formula(struct vector *text, const struct growth *growth)
{
    const struct model *model = growth->model;
    const double *coefficients = growth->coefficients;

    if (model->is_exponent && model->terms[1].logarithms > 0) {
        text_printf(text, "%.3g p^%.3g", exp2(coefficients[0]), coefficients[1]);
    } else if (model->is_exponent) {
        text_printf(text, "%.3g * 2^(%.3g p)", exp2(coefficients[0]), coefficients[1]);
    } else {
        text_printf(text, "%.3g", coefficients[0]);
        append_term(text, model->terms[0]);
        for (size_t k = 1; k < model->term_count; k++) {
            text_printf(text, " %c %.3g", coefficients[k] < 0 ? '-' : '+', fabs(coefficients[k]));
            append_term(text, model->terms[k]);
        }
    }
}
