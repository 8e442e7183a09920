#include "views/compare/load.h"

#include "base/memory.h"
#include "base/text.h"
#include "input/source.h"
#include "views/compare/profiles.h"
#include "views/compare/traces.h"
#include "views/compare/trees.h"
#include "views/formats/registry.h"
#include "views/profile/formula.h"

#define HDF5_SIGNATURE "\x89HDF"

/* An array of results or profiles holds all of the old side, and then all of the new. */
static size_t file_count(const struct comparison *comparison)
{
    return comparison->options->files[SIDE_OLD].count + comparison->options->files[SIDE_NEW].count;
}

static bool any_has_format(const struct comparison *comparison, const struct profile *profiles,
                           const char *format)
{
    for (size_t i = 0; i < file_count(comparison); i++) {
        if (profile_has_format(&profiles[i], format)) {
            return true;
        }
    }
    return false;
}

static bool compare_runs(struct comparison *comparison, const struct profile *profiles,
                         struct error *error)
{
    struct vector subsets[SIDE_COUNT];
    struct error difference;

    /* The least of several runs may stand beside one run, so this is no failure. */
    for (size_t i = 1; i < file_count(comparison); i++) {
        if (!check_merged_alike(&profiles[0], &profiles[i], &difference)) {
            comparison_warn(comparison, "%s", difference.text);
            break;
        }
    }

    bool ok = choose_subsets(comparison, profiles, subsets, error) &&
              compare_trees(comparison, subsets, NULL, error);
    for (const struct format_hooks *const *hooks = all_format_hooks; ok && *hooks != NULL;
         hooks++) {
        if ((*hooks)->compare_more != NULL &&
            any_has_format(comparison, profiles, (*hooks)->format)) {
            ok = (*hooks)->compare_more(comparison, subsets, error);
        }
    }
    free_subsets(subsets);
    return ok;
}

static bool compare_profiles(struct comparison *comparison, struct result *const *results,
                             struct error *error)
{
    size_t count = file_count(comparison);
    struct profile *profiles = allocate(count, sizeof *profiles);
    bool is_compared = false;
    bool ok = true;

    for (size_t i = 0; ok && i < count; i++) {
        ok = profile_load(&profiles[i], results[i], error) &&
             formulas_add(&profiles[i], &comparison->options->derive, error) &&
             warn_of_omissions(comparison, results[i], error);
    }
    for (const struct format_hooks *const *hooks = all_format_hooks; ok && *hooks != NULL;
         hooks++) {
        if (!is_compared && (*hooks)->compare_instead != NULL &&
            any_has_format(comparison, profiles, (*hooks)->format)) {
            ok = count == SIDE_COUNT
                     ? (*hooks)->compare_instead(comparison, profiles, &is_compared, error)
                     : FAIL_USAGE(error, "results of the format %s are compared one against one",
                                  (*hooks)->format);
        }
    }
    ok = ok && (is_compared || compare_runs(comparison, profiles, error));

    for (size_t i = 0; i < count; i++) {
        profile_free(&profiles[i]);
    }
    free(profiles);
    return ok;
}

static bool compare_results(struct comparison *comparison, struct result *const *results,
                            struct error *error)
{
    enum result_kind kind = result_kind(results[0]);

    for (size_t i = 1; i < file_count(comparison); i++) {
        if (result_kind(results[i]) != kind) {
            return FAIL(error, "%s holds a %s and %s a %s; they must be of one kind",
                        result_path(results[0]), catalog_kind_name(kind), result_path(results[i]),
                        catalog_kind_name(result_kind(results[i])));
        }
    }
    return kind == RESULT_TRACE ? compare_traces(comparison, results, error)
                                : compare_profiles(comparison, results, error);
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

/* OLD is no result, as `error` says already. */
static bool compare_to_baseline(struct comparison *comparison, const struct result *result,
                                struct error *error)
{
    for (const struct format_hooks *const *hooks = all_format_hooks; *hooks != NULL; hooks++) {
        if ((*hooks)->compare_to_baseline != NULL &&
            (*hooks)->compare_to_baseline(comparison, result, error)) {
            return true;
        }
    }
    return false;
}

static bool open_side(const struct vector *paths, struct result **results, struct error *error)
{
    for (size_t i = 0; i < paths->count; i++) {
        results[i] = result_open(*(const char **)vector_at(paths, i), error);
        if (results[i] == NULL) {
            return false;
        }
    }
    return true;
}

static bool compare_files(struct comparison *comparison, struct error *error)
{
    const struct comparison_options *options = comparison->options;
    size_t count = file_count(comparison);
    struct result **results = allocate(count, sizeof(struct result *));
    struct result **new_results = results + options->files[SIDE_OLD].count;
    bool ok = open_side(&options->files[SIDE_NEW], new_results, error) &&
              (options->model == NOT_GIVEN || result_kind(*new_results) == RESULT_TRACE ||
               FAIL_USAGE(error, "--model does not apply to profiles")) &&
              (options->derive.count == 0 || result_kind(*new_results) == RESULT_PROFILE ||
               FAIL_USAGE(error, "--derive does not apply to traces"));

    if (ok) {
        ok = open_side(&options->files[SIDE_OLD], results, error)
                 ? compare_results(comparison, results, error)
                 : count == SIDE_COUNT && may_be_baseline(comparison->paths[SIDE_OLD]) &&
                       compare_to_baseline(comparison, *new_results, error);
    }
    for (size_t i = 0; i < count; i++) {
        result_close(results[i]);
    }
    free(results);
    return ok;
}

bool comparison_load(struct comparison *comparison, const struct comparison_options *options,
                     struct error *error)
{
    *comparison = comparison_make(options);
    return compare_files(comparison, error) && comparison_judge(comparison, error);
}
