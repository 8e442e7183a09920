#include "views/compare/noise.h"

#include <float.h>
#include <math.h>

enum {
    MOST_TERMS = 500,    /* of the continued fraction, which needs about the root of the degrees */
    BISECTIONS = 50,     /* which leave no error that a double could show */
    STEPS_IN_DEGREE = 10 /* degrees of freedom are rounded down to these, so that few differ */
};

struct critical_value {
    int64_t steps;
    double t;
};

struct test_family test_family_make(double risk)
{
    return (struct test_family){risk, 0, MAP_OF(struct critical_value, int64_t)};
}

void test_family_free(struct test_family *family)
{
    map_free(&family->critical_values);
}

/* The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22) and Lentz's
 * method. It converges fast for x below (a + 1) / (a + b + 2).
 */
static double incomplete_beta(double x, double a, double b)
{
    double front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x)) / a;
    double fraction = 1;
    struct {
        double numerators;
        double denominators;
    } ratio = {1, 0}; /* of one convergent's to the one before */

    for (int term = 1; term <= MOST_TERMS; term++) {
        double m = floor(term / 2.0);
        double factor = term % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m);
        double coefficient = factor * x / ((a + term - 1) * (a + term));

        ratio.numerators = 1 + coefficient / ratio.numerators;
        ratio.denominators = 1 / (1 + coefficient * ratio.denominators);
        fraction *= ratio.numerators * ratio.denominators;
        if (fabs(ratio.numerators * ratio.denominators - 1) < 4 * DBL_EPSILON) {
            break;
        }
    }
    return front / fraction;
}

double student_tail(double t, double degrees)
{
    double x = degrees / (degrees + t * t);
    double a = degrees / 2;

    return x < (a + 1) / (a + 2.5) ? incomplete_beta(x, a, 0.5)
                                   : 1 - incomplete_beta(1 - x, 0.5, a);
}

static double student_quantile(double tail, double degrees)
{
    double low = 0;
    double high = 1;

    while (student_tail(high, degrees) > tail) {
        high *= 2;
    }
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;

        if (student_tail(middle, degrees) > tail) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return high;
}

static struct noise t_test(struct test_family *family, double difference, double variance,
                           double degrees)
{
    double tests = fmax((double)family->size, 1);
    int64_t steps = (int64_t)(degrees * STEPS_IN_DEGREE + 1e-6);
    double rounded = (double)steps / STEPS_IN_DEGREE;
    bool is_new = false;
    struct critical_value *critical = map_enter(&family->critical_values, &steps, &is_new);

    if (is_new) {
        critical->t = student_quantile(family->risk / tests, rounded);
    }
    return (struct noise){critical->t * sqrt(variance),
                          fmin(tests * student_tail(difference / sqrt(variance), rounded), 1)};
}

/* Welch's test allows for unequal noise, but errs too often when a side of few runs happens to lie
 * close together. Student's is exact for an unchanged program. So a change must pass both.
 */
struct noise noise_between(struct test_family *family, const struct spread *a,
                           const struct spread *b)
{
    double difference = b->mean - a->mean;
    double count_a = (double)a->count;
    double count_b = (double)b->count;
    double variance_a = a->squares / (count_a - 1) / count_a; /* of the mean */
    double variance_b = b->squares / (count_b - 1) / count_b;
    double variance = variance_a + variance_b;

    if (variance == 0) {
        return (struct noise){0, difference == 0 ? 1 : 0};
    }
    if (!isfinite(variance)) {
        return (struct noise){INFINITY, 1};
    }

    double part_a = variance_a / variance;
    double part_b = variance_b / variance;
    double degrees = count_a + count_b - 2;
    double pooled = (a->squares + b->squares) / degrees * (1 / count_a + 1 / count_b);
    struct noise student = t_test(family, difference, pooled, degrees);
    struct noise welch =
        t_test(family, difference, variance,
               1 / (part_a * part_a / (count_a - 1) + part_b * part_b / (count_b - 1)));

    return (struct noise){fmax(student.margin, welch.margin), fmax(student.p_value, welch.p_value)};
}
