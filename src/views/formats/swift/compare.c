/* Two Swift builds, or a CSV baseline and a build, by /merged. */
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "syntax/baseline.h"
#include "views/compare/profiles.h"
#include "views/compare/trees.h"
#include "views/formats/swift/build.h"
#include "views/formats/swift/swift.h"
#include "views/writers/numbers.h"

/* Those of process-stats-dir.py. */
static const struct thresholds SWIFT_THRESHOLDS = {
    .percent = 0.01, .microseconds = 100000, .has_rounded_percent = true};

struct drivers {
    int32_t item;
    struct swift_totals totals;
};

static void add_stat(struct changes *changes, enum side side, const char *name, double value)
{
    /* With --group-by-module, a name begins with its module. */
    bool is_timer = text_starts_with(name, "time.") || strstr(name, ".time.") != NULL;
    const struct quantity quantity = {"", is_timer && !text_ends_with(name, ".instr") ? "us" : "",
                                      .is_timer = is_timer};
    int32_t section = changes_section(changes, is_timer ? "timer" : "counter");

    change_add(changes_enter(changes, changes_item(changes, section, name), &quantity), side, value,
               NAN);
}

/* A baseline, if there is one, chooses the names, and holds its values truncated. */
static bool add_merged(struct changes *changes, enum side side, const struct result *result,
                       const struct baseline *baseline, struct error *error)
{
    struct table merged = table_make(&swift_merged_table);
    bool ok = result_read(result, NO_RANK, &merged, error);

    for (size_t i = 0; ok && i < merged.rows.count; i++) {
        const struct swift_merged_row *row = vector_at(&merged.rows, i);

        if (baseline == NULL) {
            add_stat(changes, side, row->name, row->value);
        } else if (baseline_find(baseline, row->name) != NULL) {
            add_stat(changes, side, row->name, trunc(row->value));
        }
    }
    table_free(&merged);
    return ok;
}

/* It is no cost of its own: the jobs that were run are among the counters. */
static void add_incrementality(struct changes *changes, enum side side, int32_t item,
                               const struct swift_totals *totals, bool is_headline)
{
    const struct quantity quantity = {"incrementality", "%", .direction = NO_DIRECTION,
                                      .is_headline = is_headline};

    change_add(changes_enter(changes, item, &quantity), side,
               swift_incrementality(totals->jobs_run, totals->jobs_skipped), NAN);
}

static void add_drivers(struct changes *changes, enum side side, const struct swift_build *build)
{
    int32_t total = changes_item(changes, changes_section(changes, "run"), "total");
    int32_t section = changes_section(changes, "module");
    struct map modules = MAP_OF(struct drivers, int32_t);

    add_incrementality(changes, side, total, &build->totals, true);
    for (size_t i = 0; i < build->jobs.rows.count; i++) {
        const struct swift_job_row *job = vector_at(&build->jobs.rows, i);
        int32_t item = changes_item(changes, section, job->module);

        swift_totals_add(&((struct drivers *)map_enter(&modules, &item, NULL))->totals, job);
    }
    for (size_t i = 0; i < modules.entries.count; i++) {
        const struct drivers *module = vector_at(&modules.entries, i);
        add_incrementality(changes, side, module->item, &module->totals, false);
    }
    map_free(&modules);
}

static void warn_of_failures(struct comparison *comparison, enum side side,
                             const struct swift_build *build)
{
    int64_t failed = build->totals.failed_jobs;

    if (failed > 0) {
        comparison_warn(comparison,
                        "%s: %" PRId64 " job%s failed, and a build that stops early looks fast",
                        comparison->paths[side], failed, plural(failed));
    }
}

static int64_t count_failures(const struct swift_build *build)
{
    return build->totals.failed_jobs - build->totals.failed_scans;
}

/* A build that stops early improves every counter, and must not pass for that. */
static void add_failures(struct changes *changes, int64_t old_count, int64_t new_count)
{
    const struct quantity quantity = {"failed jobs", "", .is_premise = true};

    if (old_count + new_count > 0) {
        int32_t total = changes_item(changes, changes_section(changes, "run"), "total");
        struct change *change = changes_enter(changes, total, &quantity);

        change_add(change, SIDE_OLD, (double)old_count, NAN);
        change_add(change, SIDE_NEW, (double)new_count, NAN);
    }
}

/* An incrementality is on both sides even if no name is, and would let the gate pass. */
static bool check_names_meet(const struct comparison *comparison, struct error *error)
{
    const struct vector *entries = &comparison->changes.entries.entries;
    bool has_stats = false;

    for (size_t i = 0; i < entries->count; i++) {
        const struct change *change = vector_at(entries, i);
        bool is_stat = change->quantity.metric[0] == '\0';

        if (is_stat && !isnan(change->values[SIDE_OLD]) && !isnan(change->values[SIDE_NEW])) {
            return true;
        }
        has_stats |= is_stat;
    }
    return !has_stats ||
           FAIL(error,
                "%s and %s have no counter or timer in common; reduce both with the same flags",
                comparison->paths[SIDE_OLD], comparison->paths[SIDE_NEW]);
}

static bool compare_builds(struct comparison *comparison, const struct profile *profiles,
                           const struct swift_build *builds, struct error *error)
{
    comparison->thresholds = SWIFT_THRESHOLDS;
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        warn_of_failures(comparison, side, &builds[side]);
        add_drivers(&comparison->changes, side, &builds[side]);
        if (!add_merged(&comparison->changes, side, profiles[side].result, NULL, error)) {
            return false;
        }
    }
    add_failures(&comparison->changes, count_failures(&builds[SIDE_OLD]),
                 count_failures(&builds[SIDE_NEW]));
    return check_names_meet(comparison, error);
}

/* Those of profile-*.dir. The other metrics repeat /merged. */
static bool is_of_stacks(const struct metric_row *metric)
{
    return text_ends_with(metric->quantity, ".events") ||
           text_ends_with(metric->quantity, ".entities");
}

static bool has_stacks(const struct profile *profile)
{
    for (int32_t metric = 0; table_has_row(&profile->metrics, metric); metric++) {
        if (is_of_stacks(profile_metric(profile, metric))) {
            return true;
        }
    }
    return false;
}

static bool compare_stacks(struct comparison *comparison, const struct profile *profiles,
                           struct error *error)
{
    struct vector subsets[SIDE_COUNT];

    if (!has_stacks(&profiles[SIDE_OLD]) && !has_stacks(&profiles[SIDE_NEW])) {
        return true;
    }

    bool ok = choose_subsets(comparison, profiles, subsets, error) &&
              compare_trees(comparison, subsets, is_of_stacks, error);
    free_subsets(subsets);
    return ok;
}

static void warn_of_other_formats(struct comparison *comparison, const struct profile *profile)
{
    for (int32_t run = 0; table_has_row(&profile->runs, run); run++) {
        const struct run_row *row = profile_run(profile, run);

        if (strcmp(row->format, SWIFT_FORMAT) != 0) {
            comparison_warn(comparison, "%s: only its Swift jobs are compared, and not %s",
                            result_path(profile->result), row->path);
            return;
        }
    }
}

static bool check_sides(struct comparison *comparison, const struct profile *profiles,
                        const struct swift_build *builds, struct error *error)
{
    const char *const *paths = comparison->paths;

    /* A build's greatest job cannot stand beside a sum. */
    if (!check_merged_alike(&profiles[SIDE_OLD], &profiles[SIDE_NEW], error)) {
        return FAIL(error, "%s; reduce both with the same --merge-by", error->text);
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (builds[side].totals.jobs == 0) {
            return FAIL(error, "%s holds Swift jobs and %s does not; they must be of one kind",
                        paths[SIDE_NEW - side], paths[side]);
        }
        warn_of_other_formats(comparison, &profiles[side]);
    }
    return comparison_refuse_choices(comparison, "Swift jobs, which are merged already", error);
}

bool swift_compare(struct comparison *comparison, const struct profile *profiles, bool *is_compared,
                   struct error *error)
{
    struct swift_build builds[SIDE_COUNT] = {0};
    bool ok = swift_build_load(&builds[SIDE_OLD], profiles[SIDE_OLD].result, error) &&
              swift_build_load(&builds[SIDE_NEW], profiles[SIDE_NEW].result, error);

    *is_compared = builds[SIDE_OLD].totals.jobs + builds[SIDE_NEW].totals.jobs > 0;
    if (ok && *is_compared) {
        ok = check_sides(comparison, profiles, builds, error) &&
             compare_builds(comparison, profiles, builds, error) &&
             compare_stacks(comparison, profiles, error);
    }
    swift_build_free(&builds[SIDE_OLD]);
    swift_build_free(&builds[SIDE_NEW]);
    return ok;
}

static bool compare_to_baseline(struct comparison *comparison, const struct baseline *baseline,
                                const struct result *result, const struct swift_build *build,
                                struct error *error)
{
    bool has_failed = false;

    comparison->thresholds = SWIFT_THRESHOLDS;
    warn_of_failures(comparison, SIDE_NEW, build);
    for (size_t i = 0; i < baseline->entries.count; i++) {
        const struct baseline_entry *entry = vector_at(&baseline->entries, i);
        add_stat(&comparison->changes, SIDE_OLD, entry->name, trunc(entry->value));
        has_failed |= text_ends_with(entry->name, ".NumProcessFailures") && entry->value > 0;
    }
    if (!has_failed) {
        add_failures(&comparison->changes, 0, count_failures(build));
    }
    return add_merged(&comparison->changes, SIDE_NEW, result, baseline, error);
}

bool swift_compare_to_baseline(struct comparison *comparison, const struct result *result,
                               struct error *error)
{
    struct baseline baseline = {0};
    struct swift_build build = {0};
    struct error cause;
    bool is_read = baseline_load(&baseline, comparison->paths[SIDE_OLD], &cause);
    bool ok = swift_build_load(&build, result, error);

    if (ok && build.totals.jobs > 0) {
        ok = (is_read || FAIL(error,
                              "%s (OLD is not a shardprof result, so it was read as a CSV "
                              "baseline)",
                              cause.text)) &&
             comparison_refuse_choices(comparison, "a baseline", error) &&
             warn_of_omissions(comparison, result, error) &&
             compare_to_baseline(comparison, &baseline, result, &build, error);
    } else if (ok && is_read && baseline.entries.count > 0) {
        ok = FAIL(error, "%s is a baseline of Swift jobs, and %s holds none",
                  comparison->paths[SIDE_OLD], comparison->paths[SIDE_NEW]);
    } else {
        ok = false;
    }
    swift_build_free(&build);
    baseline_free(&baseline);
    return ok;
}
