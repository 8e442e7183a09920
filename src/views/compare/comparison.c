#include "views/compare/comparison.h"

#include <math.h>
#include <stdarg.h>

#include "base/integers.h"
#include "base/memory.h"

static const struct thresholds MEASURED_THRESHOLDS = {
    .percent = 5, .least_share = 0.01, .least_time_share = 0.01};

struct comparison comparison_make(const struct comparison_options *options)
{
    return (struct comparison){
        .options = options,
        .thresholds = MEASURED_THRESHOLDS,
        .changes = changes_make(),
        .rows = VECTOR_OF(const struct change *),
        .warnings = VECTOR_OF(const char *),
    };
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

bool comparison_refuse_where(const struct comparison *comparison, const char *subject,
                             struct error *error)
{
    const struct comparison_options *options = comparison->options;

    return options->where[SIDE_OLD].count + options->where[SIDE_NEW].count == 0 ||
           FAIL_USAGE(error, "--where does not apply to %s", subject);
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

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct change *a = *(const struct change *const *)left;
    const struct change *b = *(const struct change *const *)right;
    const struct comparison *comparison = context;
    const struct changes *changes = &comparison->changes;
    enum change_order by = (enum change_order)comparison->options->order;
    int order = 0;

    if (a->status != b->status) {
        return THREE_WAY(a->status, b->status);
    }
    if (by == BY_IMPACT) {
        order = THREE_WAY(changes_section_of(changes, a->key.item),
                          changes_section_of(changes, b->key.item));
    } else if (by == BY_NAME) {
        order = strcmp(changes_name(changes, a->key.item), changes_name(changes, b->key.item));
    }
    order = order != 0 ? order : THREE_WAY(weight_of(b, by), weight_of(a, by));
    if (order != 0) {
        return comparison->options->reverse ? -order : order;
    }
    return THREE_WAY(a, b);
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
    changes_judge(&comparison->changes, thresholds, &options->selected, rows);

    for (size_t i = 0; i < rows->count; i++) {
        const struct change *change = *(const struct change **)vector_at(rows, i);
        comparison->counts[change->status]++;
        has_pair |= !change->quantity.is_premise && !isnan(change->values[SIDE_OLD]) &&
                    !isnan(change->values[SIDE_NEW]);
    }
    if (!has_pair) {
        return FAIL(error, "%s and %s have no measurement in common%s", options->paths[SIDE_OLD],
                    options->paths[SIDE_NEW],
                    options->selected.count > 0 ? " that --select-stat matches" : "");
    }
    qsort_r(rows->items, rows->count, rows->item_size, compare_rows, comparison);
    return true;
}

void comparison_free(struct comparison *comparison)
{
    changes_free(&comparison->changes);
    vector_free(&comparison->rows);
    vector_free(&comparison->warnings);
    arena_free(&comparison->arena);
}
