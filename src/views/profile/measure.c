#include "views/profile/measure.h"

#include <math.h>

#include "base/text.h"
#include "views/writers/numbers.h"

enum {
    MOST_LISTED = 30 /* names, in a message */
};

static bool has_scope(const struct metric_row *metric, const char *scope)
{
    return strcmp(metric->scope, scope) == 0;
}

static bool is_summable(const struct metric_row *metric)
{
    return strcmp(metric->combine, "sum") == 0;
}

struct metric_rules rules_of_metric(const struct profile *profile, int32_t metric)
{
    static const char *const names[] = {[COMBINE_SUM] = "sum",
                                        [COMBINE_MIN] = "min",
                                        [COMBINE_MAX] = "max",
                                        [COMBINE_MEAN] = "mean"};
    const struct metric_row *row = profile_metric(profile, metric);
    struct metric_rules rules = {is_summable(row), COMBINE_SUM};
    const char *name =
        rules.is_summable && profile->merge_by != NULL ? profile->merge_by : row->combine;

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            rules.combine = (enum combine)i;
        }
    }
    return rules;
}

static bool is_form_of(const struct metric_row *metric, const char *quantity, const char *unit,
                       const char *scope)
{
    return strcmp(metric->quantity, quantity) == 0 && strcmp(metric->unit, unit) == 0 &&
           has_scope(metric, scope);
}

int32_t measure_fallback(const struct profile *profile, const struct measure *measure)
{
    if (measure->self == ABSENT_METRIC ||
        !metric_is_additive(profile_metric(profile, measure->self))) {
        return ABSENT_METRIC;
    }
    for (int32_t metric = 0; table_has_row(&profile->metrics, metric); metric++) {
        if (metric != measure->self && is_form_of(profile_metric(profile, metric), measure->name,
                                                  measure->unit, "exclusive")) {
            return metric;
        }
    }
    return ABSENT_METRIC;
}

struct measure measure_of(const struct profile *profile, int32_t metric)
{
    const struct metric_row *row = profile_metric(profile, metric);
    const struct metric_entry *entry = &profile->metric_index[metric];
    struct measure measure = {ABSENT_METRIC, metric, row->quantity, row->unit,
                              is_summable(row) && !entry->has_no_total};

    if (has_scope(row, "inclusive")) {
        measure.inclusive = metric;
        measure.self = entry->exclusive;
    } else if (has_scope(row, "exclusive")) {
        measure.inclusive = entry->inclusive;
    }
    return measure;
}

/* The measure of the metric's quantity, with the self values that add up. */
static struct measure measure_of_quantity(const struct profile *profile, int32_t metric)
{
    struct measure measure = measure_of(profile, metric);

    return measure.inclusive != ABSENT_METRIC ? measure_of(profile, measure.inclusive) : measure;
}

void measure_list(const struct profile *profile, struct vector *measures)
{
    for (int32_t metric = 0; table_has_row(&profile->metrics, metric); metric++) {
        struct measure measure = measure_of(profile, metric);
        if (measure.inclusive == metric || measure.inclusive == ABSENT_METRIC) {
            vector_append(measures, &measure, 1);
        }
    }
}

void measure_append_name(struct vector *text, const struct profile *profile,
                         const struct measure *measure)
{
    bool has_namesake = false;

    for (int32_t metric = 0; table_has_row(&profile->metrics, metric); metric++) {
        const struct metric_row *row = profile_metric(profile, metric);
        has_namesake |=
            strcmp(row->quantity, measure->name) == 0 && strcmp(row->unit, measure->unit) != 0;
    }
    text_printf(text, has_namesake ? "'%s [%s]'" : "'%s%.0s'", measure->name, measure->unit);
}

/* How much a metric looks like wall time. Each test outweighs all those after it. */
static unsigned merit_of(const struct metric_row *metric)
{
    static const char *const time_units[] = {"s", "ms", "us", "ns", NULL};
    const bool tests[] = {
        is_summable(metric),
        strcmp(metric->quantity, "time") == 0,
        text_is_one_of(metric->unit, time_units),
        strcasestr(metric->quantity, "wall") != NULL ||
            strcasestr(metric->quantity, "real") != NULL,
        strcasestr(metric->quantity, "time") != NULL,
        !has_scope(metric, "none"),
        text_starts_with(metric->quantity, "GPUOP"), /* HPCToolkit's total of all GPU time */
    };
    unsigned merit = 0;

    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        merit = 2 * merit + tests[i];
    }
    return merit;
}

/* Whether `wanted` is "NAME" or "NAME [UNIT]". */
static bool is_named(const char *wanted, const char *name, const char *unit)
{
    if (!text_starts_with(wanted, name)) {
        return false;
    }

    const char *rest = wanted + strlen(name);
    return *rest == '\0' || (text_starts_with(rest, " [") && text_starts_with(rest + 2, unit) &&
                             strcmp(rest + 2 + strlen(unit), "]") == 0);
}

static int32_t find_best(const struct profile *profile, const char *name, bool is_quantity,
                         const bool *has_values)
{
    const struct metric_row *rows = profile->metrics.rows.items;
    int32_t best = ABSENT_METRIC;
    uint64_t best_merit = 0;

    for (size_t i = 0; i < profile->metrics.rows.count; i++) {
        const struct metric_row *row = &rows[i];
        uint64_t merit = (uint64_t)(has_values != NULL && has_values[row->metric]) << 32;

        merit |= merit_of(row);
        if ((name == NULL || is_named(name, is_quantity ? row->quantity : row->name, row->unit)) &&
            (best == ABSENT_METRIC || merit > best_merit)) {
            best = row->metric;
            best_merit = merit;
        }
    }
    return best;
}

static bool fail_unknown(const struct profile *profile, const char *name, struct error *error)
{
    struct vector measures = VECTOR_OF(struct measure);
    struct vector list = VECTOR_OF(char);

    measure_list(profile, &measures);
    for (size_t i = 0; i < measures.count && i <= MOST_LISTED; i++) {
        text_append(&list, i > 0 ? ", " : "");
        if (i < MOST_LISTED) {
            measure_append_name(&list, profile, vector_at(&measures, i));
        } else {
            text_append(&list, "and more in its metrics table");
        }
    }
    error_set_usage(error, "%s: has no metric '%s'; it has %s", result_path(profile->result), name,
                    list.count > 0 ? text_string(&list) : "none");
    vector_free(&list);
    vector_free(&measures);
    return false;
}

bool measure_find(const struct profile *profile, const char *name, const bool *has_values,
                  struct measure *measure, struct error *error)
{
    int32_t metric = find_best(profile, name, true, has_values);

    if (metric != ABSENT_METRIC) {
        *measure = measure_of_quantity(profile, metric);
        return true;
    }
    if (name == NULL) {
        *measure = (struct measure){ABSENT_METRIC, ABSENT_METRIC, "time", "", true};
        return true;
    }

    metric = find_best(profile, name, false, has_values);
    if (metric == ABSENT_METRIC) {
        return fail_unknown(profile, name, error);
    }
    *measure = measure_of(profile, metric);
    return true;
}

const char *measure_why_no_total(const struct profile *profile, const struct measure *measure)
{
    int32_t metric = measure_main_metric(measure);

    return metric != ABSENT_METRIC ? profile->metric_index[metric].why_not : NULL;
}

double measure_join(const struct measure *measure, double a, double b)
{
    if (measure->is_summable) {
        return a + b;
    }
    return fabs(a) > fabs(b) ? a : b;
}

struct human measure_spell(const struct measure *measure, double value)
{
    if (value == 0) {
        return (struct human){"0"};
    }
    return strcmp(measure->unit, "%") == 0 ? human_percent(value / 100)
                                           : human_quantity(value, measure->unit);
}
