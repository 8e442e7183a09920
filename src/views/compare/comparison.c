#include "views/compare/comparison.h"

#include <math.h>
#include <stdarg.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "input/source.h"
#include "tables/common_tables.h"
#include "views/compare/sources.h"

#define HDF5_SIGNATURE "\x89HDF"

static const struct thresholds MEASURED_THRESHOLDS = {
    .percent = 5, .least_share = 0.01, .least_time_share = 0.01};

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

static bool refuse_where(const struct comparison_options *options, const char *subject,
                         struct error *error)
{
    return options->where[SIDE_OLD].count + options->where[SIDE_NEW].count == 0 ||
           FAIL_USAGE(error, "--where does not apply to %s", subject);
}

static bool gather_runs(struct comparison *comparison, const struct profile *profiles,
                        enum tree_part part, struct error *error)
{
    struct subset subsets[SIDE_COUNT] = {0};
    bool ok = true;

    for (int side = 0; ok && side < SIDE_COUNT; side++) {
        struct subset_options chosen = ALL_RUNS;
        chosen.where = &comparison->options->where[side];
        ok = subset_make(&subsets[side], &profiles[side], &chosen, error);
    }
    ok = ok && compare_trees(comparison, subsets, part, error) &&
         (part == SWIFT_STACKS || compare_perun_stats(comparison, subsets, error));

    subset_free(&subsets[SIDE_OLD]);
    subset_free(&subsets[SIDE_NEW]);
    return ok;
}

static bool gather_builds(struct comparison *comparison, const struct profile *profiles,
                          const struct swift_build *builds, struct error *error)
{
    const char *const *paths = comparison->options->paths;
    struct result *const results[] = {profiles[SIDE_OLD].result, profiles[SIDE_NEW].result};

    for (int side = 0; side < SIDE_COUNT; side++) {
        if (builds[side].totals.jobs == 0) {
            return FAIL(error, "%s holds Swift jobs and %s does not; they must be of one kind",
                        paths[SIDE_NEW - side], paths[side]);
        }
        for (int32_t run = 0; table_has_row(&profiles[side].runs, run); run++) {
            const struct run_row *row = profile_run(&profiles[side], run);

            if (strcmp(row->format, "swift") != 0) {
                comparison_warn(comparison, "%s: only its Swift jobs are compared, and not %s",
                                paths[side], row->path);
                break;
            }
        }
    }
    return refuse_where(comparison->options, "Swift jobs, which are merged already", error) &&
           compare_builds(comparison, results, builds, error) &&
           (!(has_swift_stacks(&profiles[SIDE_OLD]) || has_swift_stacks(&profiles[SIDE_NEW])) ||
            gather_runs(comparison, profiles, SWIFT_STACKS, error));
}

/* The least of several runs may stand beside one run, but a build's greatest job not beside a sum.
 */
static bool check_merging(struct comparison *comparison, const struct profile *profiles,
                          bool is_swift, struct error *error)
{
    const char *const *paths = comparison->options->paths;
    const char *rules[SIDE_COUNT];

    for (int side = 0; side < SIDE_COUNT; side++) {
        rules[side] = profiles[side].merge_by != NULL ? profiles[side].merge_by : "sum";
    }
    if (strcmp(rules[SIDE_OLD], rules[SIDE_NEW]) == 0) {
        return true;
    }

    comparison_warn(comparison, "%s is merged by %s and %s by %s", paths[SIDE_OLD], rules[SIDE_OLD],
                    paths[SIDE_NEW], rules[SIDE_NEW]);
    return !is_swift || FAIL(error, "%s; reduce both with the same --merge-by",
                             *(const char **)vector_last(&comparison->warnings));
}

static bool warn_of_omissions(struct comparison *comparison, const struct result *result,
                              struct error *error)
{
    struct table warnings = table_make(&warnings_table);
    bool ok = result_read(result, NO_RANK, &warnings, error);

    for (size_t i = 0; ok && i < warnings.rows.count; i++) {
        const struct warning_row *row = vector_at(&warnings.rows, i);

        if (strcmp(row->kind, "bad_file") == 0 || strcmp(row->kind, "infinite_value") == 0) {
            comparison_warn(comparison,
                            "%s was reduced without its bad files or infinite values, so its costs "
                            "may be too low; see its warnings",
                            result_path(result));
            break;
        }
    }
    table_free(&warnings);
    return ok;
}

static bool gather_profiles(struct comparison *comparison, struct result *const *results,
                            struct error *error)
{
    struct profile profiles[SIDE_COUNT] = {0};
    struct swift_build builds[SIDE_COUNT] = {0};
    bool ok = true;

    for (int side = 0; ok && side < SIDE_COUNT; side++) {
        ok = profile_load(&profiles[side], results[side], error) &&
             swift_build_load(&builds[side], results[side], error) &&
             warn_of_omissions(comparison, results[side], error);
    }

    bool is_swift = builds[SIDE_OLD].totals.jobs + builds[SIDE_NEW].totals.jobs > 0;
    ok = ok && check_merging(comparison, profiles, is_swift, error);
    if (ok && is_swift) {
        ok = gather_builds(comparison, profiles, builds, error);
    } else if (ok) {
        ok = gather_runs(comparison, profiles, ALL_METRICS, error);
    }

    for (int side = 0; side < SIDE_COUNT; side++) {
        profile_free(&profiles[side]);
        swift_build_free(&builds[side]);
    }
    return ok;
}

static bool gather_results(struct comparison *comparison, struct result *const *results,
                           struct error *error)
{
    const struct comparison_options *options = comparison->options;
    enum result_kind kind = result_kind(results[SIDE_NEW]);

    if (result_kind(results[SIDE_OLD]) != kind) {
        return FAIL(error, "%s holds a %s and %s a %s; they must be of one kind",
                    options->paths[SIDE_OLD], catalog_kind_name(result_kind(results[SIDE_OLD])),
                    options->paths[SIDE_NEW], catalog_kind_name(kind));
    }
    if (kind == RESULT_TRACE) {
        return refuse_where(options, "traces", error) && compare_traces(comparison, results, error);
    }
    return gather_profiles(comparison, results, error);
}

static bool may_be_baseline(const char *path)
{
    struct vector head = VECTOR_OF(char);
    struct error ignored;
    bool is_other = source_peek(path, strlen(HDF5_SIGNATURE) + 1, &head, &ignored) &&
                    !text_starts_with(text_string(&head), HDF5_SIGNATURE);

    vector_free(&head);
    return is_other;
}

/* OLD is no result, as `error` says already. That stands, unless a baseline may have been meant. */
static bool gather_baseline(struct comparison *comparison, const struct result *result,
                            struct error *error)
{
    const struct comparison_options *options = comparison->options;
    struct baseline baseline = {0};
    struct swift_build build = {0};
    struct error cause;
    bool is_read = baseline_load(&baseline, options->paths[SIDE_OLD], &cause);
    bool ok = swift_build_load(&build, result, error);

    if (ok && build.totals.jobs > 0) {
        ok = (is_read || FAIL(error,
                              "%s (OLD is not a shardprof result, so it was read as a CSV "
                              "baseline)",
                              cause.text)) &&
             refuse_where(options, "a baseline", error) &&
             warn_of_omissions(comparison, result, error) &&
             compare_to_baseline(comparison, &baseline, result, &build, error);
    } else if (ok && is_read && baseline.entries.count > 0) {
        ok = FAIL(error, "%s is a baseline of Swift jobs, and %s holds none",
                  options->paths[SIDE_OLD], options->paths[SIDE_NEW]);
    } else {
        ok = false;
    }
    swift_build_free(&build);
    baseline_free(&baseline);
    return ok;
}

static bool gather(struct comparison *comparison, struct error *error)
{
    const struct comparison_options *options = comparison->options;
    struct result *results[SIDE_COUNT] = {[SIDE_NEW] =
                                              result_open(options->paths[SIDE_NEW], error)};
    bool ok = results[SIDE_NEW] != NULL &&
              (options->model == NOT_GIVEN || result_kind(results[SIDE_NEW]) == RESULT_TRACE ||
               FAIL_USAGE(error, "--model does not apply to profiles"));

    if (ok) {
        results[SIDE_OLD] = result_open(options->paths[SIDE_OLD], error);
        ok = results[SIDE_OLD] != NULL ? gather_results(comparison, results, error)
                                       : may_be_baseline(options->paths[SIDE_OLD]) &&
                                             gather_baseline(comparison, results[SIDE_NEW], error);
    }
    result_close(results[SIDE_OLD]);
    result_close(results[SIDE_NEW]);
    return ok;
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

static bool judge(struct comparison *comparison, struct error *error)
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

bool comparison_load(struct comparison *comparison, const struct comparison_options *options,
                     struct error *error)
{
    *comparison = (struct comparison){
        .options = options,
        .thresholds = MEASURED_THRESHOLDS,
        .changes = changes_make(),
        .rows = VECTOR_OF(const struct change *),
        .warnings = VECTOR_OF(const char *),
    };
    return gather(comparison, error) && judge(comparison, error);
}

void comparison_free(struct comparison *comparison)
{
    changes_free(&comparison->changes);
    vector_free(&comparison->rows);
    vector_free(&comparison->warnings);
    arena_free(&comparison->arena);
}
