#include "views/compare/profiles.h"

bool warn_of_omissions(struct comparison *comparison, const struct result *result,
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

bool check_merged_alike(const struct profile *profiles, struct error *error)
{
    const char *rules[SIDE_COUNT];

    for (int side = 0; side < SIDE_COUNT; side++) {
        rules[side] = profiles[side].merge_by != NULL ? profiles[side].merge_by : "sum";
    }
    return strcmp(rules[SIDE_OLD], rules[SIDE_NEW]) == 0 ||
           FAIL(error, "%s is merged by %s and %s by %s", result_path(profiles[SIDE_OLD].result),
                rules[SIDE_OLD], result_path(profiles[SIDE_NEW].result), rules[SIDE_NEW]);
}

bool choose_subsets(const struct comparison *comparison, const struct profile *profiles,
                    struct subset *subsets, struct error *error)
{
    bool ok = true;

    for (int side = 0; ok && side < SIDE_COUNT; side++) {
        struct subset_options chosen = ALL_RUNS;
        chosen.where = &comparison->options->where[side];
        ok = subset_make(&subsets[side], &profiles[side], &chosen, error);
    }
    return ok;
}
