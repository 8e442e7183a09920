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

static const char *merge_rule(const struct profile *profile)
{
    return profile->merge_by != NULL ? profile->merge_by : "sum";
}

bool check_merged_alike(const struct profile *a, const struct profile *b, struct error *error)
{
    return strcmp(merge_rule(a), merge_rule(b)) == 0 ||
           FAIL(error, "%s is merged by %s and %s by %s", result_path(a->result), merge_rule(a),
                result_path(b->result), merge_rule(b));
}

static void list_groups(const struct subset *subset, struct string_set *names)
{
    for (size_t i = 0; subset->group_key != NULL && i < subset->groups.count; i++) {
        const struct run_group *group = vector_at(&subset->groups, i);

        string_set_intern(names, group->name, strlen(group->name));
    }
}

static void drop_unshared_groups(struct subset *subset, const struct string_set *names,
                                 enum side side)
{
    for (int32_t run = 0; table_has_row(&subset->profile->runs, run); run++) {
        if (subset_has_run(subset, run) &&
            !group_is_shared(names, side, subset_group_of(subset, run)->name)) {
            subset_drop_run(subset, (size_t)run);
        }
    }
}

bool choose_subsets(struct comparison *comparison, const struct profile *profiles,
                    struct vector *subsets, struct error *error)
{
    const struct comparison_options *options = comparison->options;
    struct string_set names[SIDE_COUNT] = {0};
    bool ok = true;

    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        struct subset_options chosen = ALL_RUNS;

        chosen.where = &options->where[side];
        chosen.group_by = &options->group_by;
        subsets[side] = VECTOR_OF(struct subset);
        for (size_t i = 0; ok && i < options->files[side].count; i++) {
            ok = subset_make(vector_push(&subsets[side]), profiles++, &chosen, error);
            list_groups(vector_last(&subsets[side]), &names[side]);
        }
    }

    ok = ok && comparison_match_groups(comparison, names, error);
    for (enum side side = SIDE_OLD; ok && side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < subsets[side].count; i++) {
            drop_unshared_groups(vector_at(&subsets[side], i), names, side);
        }
    }
    string_set_free(&names[SIDE_OLD]);
    string_set_free(&names[SIDE_NEW]);
    return ok;
}

void free_subsets(struct vector *subsets)
{
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < subsets[side].count; i++) {
            subset_free(vector_at(&subsets[side], i));
        }
        vector_free(&subsets[side]);
    }
}
