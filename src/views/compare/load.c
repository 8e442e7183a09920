#include "views/compare/load.h"

#include "base/text.h"
#include "input/source.h"
#include "views/compare/profiles.h"
#include "views/compare/traces.h"
#include "views/compare/trees.h"
#include "views/formats/registry.h"

#define HDF5_SIGNATURE "\x89HDF"

static bool either_has_format(const struct profile *profiles, const char *format)
{
    return profile_has_format(&profiles[SIDE_OLD], format) ||
           profile_has_format(&profiles[SIDE_NEW], format);
}

static bool compare_runs(struct comparison *comparison, const struct profile *profiles,
                         struct error *error)
{
    struct subset subsets[SIDE_COUNT] = {0};
    struct error difference;

    /* The least of several runs may stand beside one run, so this is no failure. */
    if (!check_merged_alike(profiles, &difference)) {
        comparison_warn(comparison, "%s", difference.text);
    }

    bool ok = choose_subsets(comparison, profiles, subsets, error) &&
              compare_trees(comparison, subsets, NULL, error);
    for (const struct format_hooks *const *hooks = all_format_hooks; ok && *hooks != NULL;
         hooks++) {
        if ((*hooks)->compare_more != NULL && either_has_format(profiles, (*hooks)->format)) {
            ok = (*hooks)->compare_more(comparison, subsets, error);
        }
    }

    subset_free(&subsets[SIDE_OLD]);
    subset_free(&subsets[SIDE_NEW]);
    return ok;
}

static bool compare_profiles(struct comparison *comparison, struct result *const *results,
                             struct error *error)
{
    struct profile profiles[SIDE_COUNT] = {0};
    bool is_compared = false;
    bool ok = true;

    for (int side = 0; ok && side < SIDE_COUNT; side++) {
        ok = profile_load(&profiles[side], results[side], error) &&
             warn_of_omissions(comparison, results[side], error);
    }
    for (const struct format_hooks *const *hooks = all_format_hooks; ok && *hooks != NULL;
         hooks++) {
        if (!is_compared && (*hooks)->compare_instead != NULL &&
            either_has_format(profiles, (*hooks)->format)) {
            ok = (*hooks)->compare_instead(comparison, profiles, &is_compared, error);
        }
    }
    ok = ok && (is_compared || compare_runs(comparison, profiles, error));

    profile_free(&profiles[SIDE_OLD]);
    profile_free(&profiles[SIDE_NEW]);
    return ok;
}

static bool compare_results(struct comparison *comparison, struct result *const *results,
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
        return comparison_refuse_where(comparison, "traces", error) &&
               compare_traces(comparison, results, error);
    }
    return compare_profiles(comparison, results, error);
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

static bool compare_files(struct comparison *comparison, struct error *error)
{
    const struct comparison_options *options = comparison->options;
    struct result *results[SIDE_COUNT] = {[SIDE_NEW] =
                                              result_open(options->paths[SIDE_NEW], error)};
    bool ok = results[SIDE_NEW] != NULL &&
              (options->model == NOT_GIVEN || result_kind(results[SIDE_NEW]) == RESULT_TRACE ||
               FAIL_USAGE(error, "--model does not apply to profiles"));

    if (ok) {
        results[SIDE_OLD] = result_open(options->paths[SIDE_OLD], error);
        ok = results[SIDE_OLD] != NULL
                 ? compare_results(comparison, results, error)
                 : may_be_baseline(options->paths[SIDE_OLD]) &&
                       compare_to_baseline(comparison, results[SIDE_NEW], error);
    }
    result_close(results[SIDE_OLD]);
    result_close(results[SIDE_NEW]);
    return ok;
}

bool comparison_load(struct comparison *comparison, const struct comparison_options *options,
                     struct error *error)
{
    *comparison = comparison_make(options);
    return compare_files(comparison, error) && comparison_judge(comparison, error);
}
