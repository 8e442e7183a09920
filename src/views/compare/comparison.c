#include "views/compare/comparison.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

#include "base/integers.h"
#include "base/memory.h"
#include "views/writers/numbers.h"

static const struct thresholds MEASURED_THRESHOLDS = {
    .percent = 5, .least_share = 0.01, .least_time_share = 0.01};

struct comparison comparison_make(const struct comparison_options *options)
{
    struct comparison comparison = {
        .options = options,
        .thresholds = MEASURED_THRESHOLDS,
        .changes = changes_make(),
        .rows = VECTOR_OF(const struct change *),
        .warnings = VECTOR_OF(const char *),
        .notes = VECTOR_OF(const char *),
    };

    for (int side = 0; side < SIDE_COUNT; side++) {
        const char *first = *(const char **)options->files[side].items;
        size_t others = options->files[side].count - 1;

        comparison.paths[side] =
            others > 0 ? arena_format(&comparison.arena, "%s and %zu more", first, others) : first;
    }
    return comparison;
}

void comparison_warn(struct comparison *comparison, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);

    const char *warning = arena_duplicate(&comparison->arena, text);
    vector_append(&comparison->warnings, &warning, 1);
    free(text);
}

bool comparison_refuse_choices(const struct comparison *comparison, const char *subject,
                               struct error *error)
{
    const struct comparison_options *options = comparison->options;

    if (options->derive.count > 0) {
        return FAIL_USAGE(error, "--derive does not apply to %s", subject);
    }
    if (options->group_by.count > 0) {
        return FAIL_USAGE(error, "--group-by does not apply to %s", subject);
    }
    return options->where[SIDE_OLD].count + options->where[SIDE_NEW].count == 0 ||
           FAIL_USAGE(error, "--where does not apply to %s", subject);
}

bool group_is_shared(const struct string_set *names, enum side side, const char *group)
{
    uint32_t number = 0;

    return group == NULL || string_set_find(&names[SIDE_NEW - side], group, strlen(group), &number);
}

bool comparison_match_groups(struct comparison *comparison, const struct string_set *names,
                             struct error *error)
{
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        const char *example = NULL;
        uint32_t count = 0;

        for (uint32_t i = 0; i < names[side].count; i++) {
            const char *group = string_set_text(&names[side], i);

            if (!group_is_shared(names, side, group) && count++ == 0) {
                example = group;
            }
        }
        if (example != NULL && count == names[side].count) {
            return FAIL(error, "%s and %s have no group in common: one has %s, and the other %s",
                        comparison->paths[side], comparison->paths[SIDE_NEW - side], example,
                        string_set_text(&names[SIDE_NEW - side], 0));
        }
        if (example != NULL) {
            comparison_warn(comparison,
                            "%s has %" PRIu32
                            " group%s that the other lacks, such as %s; only those of "
                            "both are compared",
                            comparison->paths[side], count, plural(count), example);
        }
    }
    return true;
}

/* The difference as a share of the run if that is known, and otherwise of the value itself. */
static double impact_of(const struct change *change)
{
    double size = fmax(fabs(change->values[SIDE_OLD]), fabs(change->values[SIDE_NEW]));
    double share = fmax(fabs(change->shares[SIDE_OLD]), fabs(change->shares[SIDE_NEW]));

    return size > 0 ? fabs(change->delta) / size * (isnan(share) ? 1 : share) : 0;
}

static double weight_of(const struct change *change, enum change_order order)
{
    const double weights[] = {
        [BY_IMPACT] = impact_of(change),     [BY_NAME] = 0,
        [BY_OLD] = change->values[SIDE_OLD], [BY_NEW] = change->values[SIDE_NEW],
        [BY_DELTA] = fabs(change->delta),    [BY_PERCENT] = fabs(change->percent),
    };

    return isnan(weights[order]) ? -INFINITY : weights[order];
}

/* A row with all that orders it, so that sorting need not follow pointers. */
struct ranked_row {
    const struct change *change;
    enum status status;
    int32_t section;  /* 0 unless it orders */
    const char *name; /* NULL unless it does */
    double weight;
};

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct ranked_row *a = left;
    const struct ranked_row *b = right;
    const struct comparison *comparison = context;

    if (a->status != b->status) {
        return THREE_WAY(a->status, b->status);
    }

    int order = a->name != NULL ? strcmp(a->name, b->name) : THREE_WAY(a->section, b->section);
    order = order != 0 ? order : THREE_WAY(b->weight, a->weight);
    if (order != 0) {
        return comparison->options->reverse ? -order : order;
    }
    return THREE_WAY(a->change, b->change);
}

static void sort_rows(struct comparison *comparison)
{
    const struct label_tree *items = &comparison->changes.items;
    enum change_order by = (enum change_order)comparison->options->order;
    const struct change **rows = comparison->rows.items;
    size_t count = comparison->rows.count;
    struct ranked_row *ranked = allocate(count, sizeof *ranked);

    for (size_t i = 0; i < count; i++) {
        int32_t item = rows[i]->key.item;

        ranked[i] = (struct ranked_row){
            rows[i], rows[i]->status, by == BY_IMPACT ? label_tree_root(items, item) : 0,
            by == BY_NAME ? label_tree_name(items, item) : NULL, weight_of(rows[i], by)};
    }
    qsort_r(ranked, count, sizeof *ranked, compare_rows, comparison);
    for (size_t i = 0; i < count; i++) {
        rows[i] = ranked[i].change;
    }
    free(ranked);
}

bool comparison_judge(struct comparison *comparison, struct error *error)
{
    const struct comparison_options *options = comparison->options;
    struct thresholds *thresholds = &comparison->thresholds;
    struct vector *rows = &comparison->rows;
    bool has_pair = false;

    if (options->percent >= 0) {
        thresholds->percent = options->percent;
    }
    if (options->microseconds >= 0) {
        thresholds->microseconds = options->microseconds;
        thresholds->least_time_share = 0;
    }
    changes_judge(&comparison->changes, thresholds, options->confidence, &options->selected, rows);

    for (size_t i = 0; i < rows->count; i++) {
        const struct change *change = *(const struct change **)vector_at(rows, i);
        bool is_pair = !isnan(change->values[SIDE_OLD]) && !isnan(change->values[SIDE_NEW]);

        comparison->counts[change->status]++;
        comparison->tested_count += is_pair && !isnan(change->margin);
        comparison->untested_count += is_pair && change->is_large && isnan(change->margin);
        has_pair |= is_pair && !change->quantity.is_premise;
    }
    if (!has_pair) {
        return FAIL(error, "%s and %s have no measurement in common%s", comparison->paths[SIDE_OLD],
                    comparison->paths[SIDE_NEW],
                    options->selected.count > 0 ? " that --select-stat matches" : "");
    }
    sort_rows(comparison);
    return true;
}

void comparison_free(struct comparison *comparison)
{
    changes_free(&comparison->changes);
    vector_free(&comparison->rows);
    vector_free(&comparison->warnings);
    vector_free(&comparison->notes);
    arena_free(&comparison->arena);
}
