#include "views/compare/verdicts.h"

#include <math.h>
#include <stdlib.h>

#include "views/compare/noise.h"
#include "views/writers/numbers.h"
#include "views/writers/symbols.h"

/* Each has the risk of a false alarm to itself. So the run's total is not drowned by its many
 * nodes, nor they by counts and fractions that cannot regress.
 */
enum family {
    OF_WHOLE_RUN,
    OF_PARTS,
    WITHOUT_DIRECTION,
    FAMILY_COUNT,
};

static double percent_of(double delta, double old_value, bool is_rounded)
{
    if (isnan(old_value)) {
        return NAN;
    }
    if (old_value == 0) {
        return delta == 0 ? 0 : copysign(is_rounded ? 100 : INFINITY, delta);
    }

    double percent = delta / fabs(old_value) * 100;
    if (!is_rounded || fabs(percent) > 1e15) {
        return percent;
    }

    /* Python's round() goes by the decimal expansion, as printf does and nearbyint does not. */
    struct human rounded;
    snprintf(rounded.text, sizeof rounded.text, "%.2f", percent);
    return strtod(rounded.text, NULL);
}

/* 0 unless it is a time. */
static double microseconds_in(const struct quantity *quantity)
{
    return quantity->is_timer ? 1 : nanoseconds_in(quantity->unit) / 1000;
}

static bool is_large(const struct change *change, const struct thresholds *thresholds)
{
    double share = fmax(fabs(change->shares[SIDE_OLD]), fabs(change->shares[SIDE_NEW]));
    bool is_time = microseconds_in(&change->quantity) > 0;

    return isnan(share) ||
           share >= (is_time ? thresholds->least_time_share : thresholds->least_share);
}

static bool passes_thresholds(const struct change *change, const struct thresholds *thresholds)
{
    double unit_us = microseconds_in(&change->quantity);

    if (change->quantity.is_premise) {
        return true;
    }
    return change->is_large && fabs(change->percent) > thresholds->percent &&
           (unit_us == 0 || fabs(change->delta) * unit_us > thresholds->microseconds);
}

static enum status status_of(const struct change *change, const struct thresholds *thresholds)
{
    if (isnan(change->values[SIDE_NEW]) && change->is_nan[SIDE_NEW]) {
        return CHANGE_BECAME_NAN;
    }
    if (change->delta == 0) {
        return CHANGE_UNCHANGED;
    }
    if (isnan(change->values[SIDE_OLD])) {
        return CHANGE_APPEARED;
    }
    if (isnan(change->values[SIDE_NEW])) {
        return CHANGE_VANISHED;
    }
    if (!passes_thresholds(change, thresholds)) {
        return CHANGE_UNCHANGED;
    }

    switch (change->quantity.direction) {
    case LOWER_IS_BETTER:
        return change->delta > 0 ? CHANGE_REGRESSED : CHANGE_IMPROVED;
    case HIGHER_IS_BETTER:
        return change->delta < 0 ? CHANGE_REGRESSED : CHANGE_IMPROVED;
    case EQUAL_IS_BETTER:
        return CHANGE_REGRESSED;
    default:
        return CHANGE_CHANGED;
    }
}

static bool is_selected(const struct changes *changes, const struct change *change,
                        const struct patterns *selected)
{
    const char *metric = change->quantity.metric;

    if (selected->count == 0 || change->quantity.is_premise) {
        return true;
    }

    struct arena texts = {0};
    const char *name = label_tree_name(&changes->items, change->key.item);
    bool matches = patterns_match(selected, name) ||
                   (metric[0] != '\0' && patterns_match(selected, metric)) ||
                   patterns_match(selected, human_symbol(&texts, name));

    arena_free(&texts);
    return matches;
}

static bool has_runs_enough(const struct change *change)
{
    return change->runs[SIDE_OLD].count >= FEWEST_RUNS &&
           change->runs[SIDE_NEW].count >= FEWEST_RUNS;
}

static enum family family_of(const struct change *change)
{
    if (change->quantity.direction == NO_DIRECTION) {
        return WITHOUT_DIRECTION;
    }
    return change->quantity.is_headline ? OF_WHOLE_RUN : OF_PARTS;
}

/* What is too small to count, or does not vary, can raise no false alarm. */
static bool may_mislead(const struct change *change)
{
    return has_runs_enough(change) && change->is_large &&
           change->runs[SIDE_OLD].squares + change->runs[SIDE_NEW].squares > 0;
}

static void judge_noise(const struct vector *judged, double confidence)
{
    struct change *const *changes = judged->items;
    struct test_family families[FAMILY_COUNT];

    for (size_t i = 0; i < FAMILY_COUNT; i++) {
        families[i] = test_family_make((100 - confidence) / 100);
    }
    for (size_t i = 0; i < judged->count; i++) {
        families[family_of(changes[i])].size += may_mislead(changes[i]);
    }

    for (size_t i = 0; i < judged->count; i++) {
        struct change *change = changes[i];
        struct noise noise = {NAN, NAN};

        if (has_runs_enough(change)) {
            noise = noise_between(&families[family_of(change)], &change->runs[SIDE_OLD],
                                  &change->runs[SIDE_NEW]);
        }
        change->margin = noise.margin;
        change->p_value = noise.p_value;
        change->is_noise =
            change->status != CHANGE_UNCHANGED && fabs(change->delta) <= noise.margin;
        if (change->is_noise) {
            change->status = CHANGE_UNCHANGED;
        }
    }

    for (size_t i = 0; i < FAMILY_COUNT; i++) {
        test_family_free(&families[i]);
    }
}

void changes_judge(struct changes *changes, const struct thresholds *thresholds, double confidence,
                   const struct patterns *selected, struct vector *judged)
{
    for (size_t i = 0; i < changes->entries.entries.count; i++) {
        struct change *change = vector_at(&changes->entries.entries, i);
        double old_value = change->values[SIDE_OLD];
        double new_value = change->values[SIDE_NEW];

        if ((isnan(old_value) && isnan(new_value)) || !is_selected(changes, change, selected)) {
            continue;
        }
        change->delta = (isnan(new_value) ? 0 : new_value) - (isnan(old_value) ? 0 : old_value);
        change->percent = percent_of(change->delta, old_value, thresholds->has_rounded_percent);
        change->is_large = is_large(change, thresholds);
        change->status = status_of(change, thresholds);
        if (change->status == CHANGE_BECAME_NAN) {
            change->delta = NAN;
            change->percent = NAN;
        }
        vector_append(judged, &change, 1);
    }
    judge_noise(judged, confidence);
}
