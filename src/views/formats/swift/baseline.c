/* `export --to baseline`: /merged as the CSV baseline of Swift's process-stats-dir.py.
 *
 * A baseline that is already at the output path is updated: it keeps to its own names, and a value
 * that has not changed keeps its epoch.
 */
#include <math.h>
#include <sys/stat.h>
#include <time.h>

#include "base/memory.h"
#include "base/text.h"
#include "syntax/baseline.h"
#include "views/formats/swift/build.h"
#include "views/view.h"

static bool load_existing(struct baseline *existing, const char *path, struct error *error)
{
    struct stat status;

    if (path == NULL || strcmp(path, "-") == 0 || stat(path, &status) != 0 ||
        !S_ISREG(status.st_mode)) {
        return true;
    }
    return baseline_load(existing, path, error) ||
           FAIL(error, "%s; only a baseline is updated, so remove the file to replace it",
                error->text);
}

/* Returns how many values are new or have changed. */
static size_t list_entries(const struct table *merged, const struct baseline *existing,
                           struct vector *entries)
{
    int64_t now = time(NULL);
    size_t changed = 0;

    for (size_t i = 0; i < merged->rows.count; i++) {
        const struct swift_merged_row *row = vector_at(&merged->rows, i);
        const struct baseline_entry *old = baseline_find(existing, row->name);
        struct baseline_entry entry = {row->name, now, trunc(row->value)};

        if (old == NULL && existing->entries.count > 0) {
            continue;
        }
        if (old != NULL && old->value == entry.value) {
            entry.epoch = old->epoch;
        } else {
            changed++;
        }
        vector_append(entries, &entry, 1);
    }
    return changed;
}

static void tell_of_update(const char *path, size_t old_count, size_t count, size_t changed)
{
    char *message = format_text("%s: of %zu values, %zu changed, and %zu that the result lacks are "
                                "dropped",
                                path, old_count, changed, old_count - count);

    text_print_notice(stderr, "", message);
    free(message);
}

static bool write_entries(const struct table *merged, const struct baseline *existing,
                          const char *path, FILE *stream, struct error *error)
{
    struct vector entries = VECTOR_OF(struct baseline_entry);
    size_t changed = list_entries(merged, existing, &entries);
    size_t count = entries.count;

    for (size_t i = 0; i < count; i++) {
        baseline_write_entry(stream, vector_at(&entries, i));
    }
    vector_free(&entries);

    if (existing->entries.count == 0) {
        return true;
    }
    if (count == 0) {
        return FAIL(error,
                    "%s: the result has none of its names; reduce with the flags that made it, "
                    "such as --group-by-module, or remove the file",
                    path);
    }
    tell_of_update(path, existing->entries.count, count, changed);
    return true;
}

static bool write_baseline(struct result *result, const struct view_options *options, FILE *stream,
                           struct error *error)
{
    struct table merged = table_make(&swift_merged_table);
    struct baseline existing = {0};
    struct swift_build build;
    bool ok = swift_build_require(&build, result, "baseline", error) &&
              result_read(result, NO_RANK, &merged, error) &&
              load_existing(&existing, options->destination, error) &&
              write_entries(&merged, &existing, options->destination, stream, error);

    if (ok) {
        swift_warn_of_failures(&build.totals);
    }
    baseline_free(&existing);
    swift_build_free(&build);
    table_free(&merged);
    return ok;
}

const struct view baseline_view = {
    .name = "baseline",
    .summary = "Swift's merged counters and timers, as a CSV baseline; -o updates one",
    .kinds = FOR_PROFILES,
    .flags = "",
    .write = write_baseline,
};
