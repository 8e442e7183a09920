#include "views/profile/subset.h"

#include <inttypes.h>
#include <math.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/string_set.h"
#include "base/text.h"
#include "views/writers/numbers.h"

#define NO_VALUE "(none)"

enum {
    MOST_LISTED = 20 /* keys or values, in a message */
};

/* The value of one key in each run. */
struct lookup {
    const struct profile *profile;
    const char *key;
    const char **values; /* NULL where a run lacks the key */
    struct string_set distinct;
    struct string_set other_keys; /* the first few */
};

static void set_value(struct lookup *lookup, int32_t run, const char *value)
{
    uint32_t number = string_set_intern(&lookup->distinct, value, strlen(value));

    lookup->values[run] = string_set_text(&lookup->distinct, number);
}

static bool take_metadata(void *context, const struct table *piece, struct error *error)
{
    struct lookup *lookup = context;
    const struct metadata_row *rows = piece->rows.items;

    for (const struct metadata_row *row = rows; row < rows + piece->rows.count; row++) {
        if (!table_has_row(&lookup->profile->runs, row->run)) {
            return profile_fail_damaged(lookup->profile, &metadata_table, error);
        }
        if (strcmp(row->key, lookup->key) == 0) {
            set_value(lookup, row->run, row->value);
        } else if (lookup->other_keys.count <= MOST_LISTED) {
            string_set_intern(&lookup->other_keys, row->key, strlen(row->key));
        }
    }
    return true;
}

static const char *list_texts(const struct string_set *set, struct vector *list)
{
    for (uint32_t i = 0; i < set->count && i <= MOST_LISTED; i++) {
        text_printf(list, "%s%.60s", list->count > 0 ? ", " : "",
                    i < MOST_LISTED ? string_set_text(set, i) : "...");
    }
    return text_string(list);
}

static bool take_runs_column(struct lookup *lookup, struct error *error)
{
    const struct column *column = table_column(&runs_table, lookup->key);
    const struct vector *runs = &lookup->profile->runs.rows;

    if (column == NULL) {
        struct vector keys = VECTOR_OF(char);
        text_append(&keys, "run, path, format, ranks, threads");
        error_set_usage(error,
                        "%s: no run has the key '%s'; the keys are %s (see its metadata table)",
                        result_path(lookup->profile->result), lookup->key,
                        list_texts(&lookup->other_keys, &keys));
        vector_free(&keys);
        return false;
    }
    for (size_t i = 0; i < runs->count; i++) {
        const struct run_row *run = vector_at(runs, i);
        set_value(lookup, run->run,
                  column->type == COLUMN_TEXT ? column_text(column, run)
                                              : exact_cell(column, run).text);
    }
    return true;
}

/* Free the lookup whatever this returns. */
static bool look_up(struct lookup *lookup, const struct profile *profile, const char *key,
                    struct error *error)
{
    *lookup = (struct lookup){.profile = profile,
                              .key = key,
                              .values = allocate(profile->runs.rows.count, sizeof(const char *))};

    return result_scan(profile->result, &metadata_table, NO_RANK, take_metadata, lookup, error) &&
           (lookup->distinct.count > 0 || take_runs_column(lookup, error));
}

static void lookup_free(struct lookup *lookup)
{
    free(lookup->values);
    string_set_free(&lookup->distinct);
    string_set_free(&lookup->other_keys);
}

/* Whether one of the conditions is "KEY=VALUE". */
static bool is_wanted(const struct vector *where, const char *key, const char *value)
{
    const char *const *conditions = where->items;
    size_t length = strlen(key);

    for (size_t i = 0; value != NULL && i < where->count; i++) {
        if (text_starts_with(conditions[i], key) && conditions[i][length] == '=' &&
            strcmp(conditions[i] + length + 1, value) == 0) {
            return true;
        }
    }
    return false;
}

void subset_drop_run(struct subset *subset, size_t run)
{
    subset->run_count -= subset->group_of_run[run] != NO_GROUP;
    subset->group_of_run[run] = NO_GROUP;
}

static bool apply_condition(struct subset *subset, const struct vector *where,
                            const char *condition, struct error *error)
{
    const struct profile *profile = subset->profile;
    size_t length = strcspn(condition, "=");
    struct lookup lookup;

    if (length == 0 || condition[length] == '\0') {
        return FAIL_USAGE(error, "--where takes KEY=VALUE, not '%s'", condition);
    }

    bool ok = look_up(&lookup, profile, arena_copy(&subset->texts, condition, length), error);
    for (size_t run = 0; ok && run < profile->runs.rows.count; run++) {
        if (!is_wanted(where, lookup.key, lookup.values[run])) {
            subset_drop_run(subset, run);
        }
    }
    if (ok && subset->run_count == 0) {
        struct vector values = VECTOR_OF(char);
        ok = FAIL_USAGE(error, "%s: --where %s leaves no run; the values of %s are %s",
                        result_path(profile->result), condition, lookup.key,
                        list_texts(&lookup.distinct, &values));
        vector_free(&values);
    }
    lookup_free(&lookup);
    return ok;
}

static bool choose_run(struct subset *subset, int64_t run, struct error *error)
{
    const struct table *runs = &subset->profile->runs;

    if (!table_has_row(runs, run)) {
        return FAIL_USAGE(error, "%s: has no run %" PRId64 "; it has %zu, numbered from 0",
                          result_path(subset->profile->result), run, runs->rows.count);
    }
    for (size_t i = 0; i < runs->rows.count; i++) {
        if (i != (size_t)run) {
            subset_drop_run(subset, i);
        }
    }
    return true;
}

struct rank_search {
    const struct subset *subset;
    int64_t rank;
    int32_t highest; /* or NO_RANK */
    bool *is_in_run;
};

static bool find_rank(void *context, const struct table *piece, struct error *error)
{
    struct rank_search *search = context;
    const struct run_thread_row *rows = piece->rows.items;

    (void)error;
    for (const struct run_thread_row *row = rows; row < rows + piece->rows.count; row++) {
        if (subset_has_run(search->subset, row->run) &&
            !profile_run(search->subset->profile, row->run)->summarised) {
            search->is_in_run[row->run] |= row->rank == search->rank;
            search->highest = row->rank > search->highest ? row->rank : search->highest;
        }
    }
    return true;
}

/* Leaves the runs that have the rank. */
static bool choose_rank(struct subset *subset, int64_t rank, struct error *error)
{
    const struct profile *profile = subset->profile;
    struct rank_search search = {subset, rank, NO_RANK,
                                 allocate(profile->runs.rows.count, sizeof(bool))};
    bool ok = result_scan(profile->result, &run_threads_table, NO_RANK, find_rank, &search, error);

    for (size_t run = 0; run < profile->runs.rows.count; run++) {
        if (!search.is_in_run[run]) {
            subset_drop_run(subset, run);
        }
    }
    free(search.is_in_run);
    subset->rank = (int32_t)rank;
    if (ok && search.highest == NO_RANK) {
        return FAIL_USAGE(error, "%s: has no rank %" PRId64 ", since its ranks come combined",
                          result_path(profile->result), rank);
    }
    return ok && (subset->run_count > 0 ||
                  FAIL_USAGE(error, "%s: has no rank %" PRId64 "; the highest is %" PRId32,
                             result_path(profile->result), rank, search.highest));
}

struct keyed_run {
    const char *value; /* or NULL */
    double number;     /* NaN unless the whole value is one */
    int32_t group;     /* by the keys before this one */
    int32_t run;
};

static int compare_keyed_runs(const void *left, const void *right)
{
    const struct keyed_run *a = left;
    const struct keyed_run *b = right;

    if (a->group != b->group) {
        return THREE_WAY(a->group, b->group);
    }
    if (a->value == NULL || b->value == NULL) {
        return THREE_WAY(a->value == NULL, b->value == NULL);
    }
    if (!isnan(a->number) != !isnan(b->number)) {
        return isnan(a->number) ? 1 : -1;
    }

    int order = THREE_WAY(a->number, b->number);
    return order != 0 ? order : strverscmp(a->value, b->value);
}

static double number_in(const char *text)
{
    char *end = NULL;
    double number = text != NULL ? strtod(text, &end) : NAN;

    return end != text && *end == '\0' ? number : NAN;
}

/* `list` may be NULL. */
static const char *extend_list(struct subset *subset, const char *list, const char *item)
{
    return list != NULL ? arena_format(&subset->texts, "%s, %s", list, item)
                        : arena_duplicate(&subset->texts, item);
}

static struct run_group make_part(struct subset *subset, const struct run_group *whole,
                                  const char *key, const struct keyed_run *run)
{
    const char *value = run->value != NULL ? run->value : NO_VALUE;

    return (struct run_group){
        .value = extend_list(subset, whole->value, value),
        .name = extend_list(subset, whole->name, arena_format(&subset->texts, "%s=%s", key, value)),
        .number = run->number,
        .lacks_key = run->value == NULL,
    };
}

static void split_groups(struct subset *subset, const struct lookup *lookup)
{
    struct vector sorted = VECTOR_OF(struct keyed_run);
    struct vector parts = VECTOR_OF(struct run_group);

    for (int32_t run = 0; table_has_row(&subset->profile->runs, run); run++) {
        const char *value = lookup->values[run];

        if (subset_has_run(subset, run)) {
            *(struct keyed_run *)vector_push(&sorted) =
                (struct keyed_run){value, number_in(value), subset->group_of_run[run], run};
        }
    }
    vector_sort(&sorted, compare_keyed_runs);

    const struct keyed_run *runs = sorted.items;
    for (size_t i = 0; i < sorted.count; i++) {
        /* Equal values are one pointer, since they are interned. */
        if (i == 0 || runs[i].group != runs[i - 1].group || runs[i].value != runs[i - 1].value) {
            *(struct run_group *)vector_push(&parts) =
                make_part(subset, subset_group_of(subset, runs[i].run), lookup->key, &runs[i]);
        }
        ((struct run_group *)vector_last(&parts))->run_count++;
        subset->group_of_run[runs[i].run] = (int32_t)parts.count - 1;
    }
    vector_free(&sorted);
    vector_free(&subset->groups);
    subset->groups = parts;
    subset->group_key = extend_list(subset, subset->group_key, lookup->key);
}

static bool group_runs(struct subset *subset, const struct vector *keys, struct error *error)
{
    bool ok = true;

    vector_append(&subset->groups, &(struct run_group){.run_count = subset->run_count}, 1);
    for (size_t i = 0; ok && keys != NULL && i < keys->count; i++) {
        struct lookup lookup;

        ok = look_up(&lookup, subset->profile, *(const char **)vector_at(keys, i), error);
        if (ok) {
            split_groups(subset, &lookup);
        }
        lookup_free(&lookup);
    }
    return ok;
}

struct subset_options subset_options_of(const struct view_options *options)
{
    return (struct subset_options){options->run, options->rank, &options->where, &options->group_by,
                                   options->per_rank};
}

bool subset_make(struct subset *subset, const struct profile *profile,
                 const struct subset_options *options, struct error *error)
{
    const struct vector *where = options->where;
    size_t run_count = profile->runs.rows.count;

    *subset = (struct subset){.profile = profile,
                              .rank = NO_RANK,
                              .is_per_rank = options->per_rank && options->rank == NOT_GIVEN,
                              .run_count = (int32_t)run_count,
                              .group_of_run = allocate(run_count, sizeof(int32_t)),
                              .groups = VECTOR_OF(struct run_group)};

    bool ok = run_count > 0 || FAIL(error, "%s: holds no run", result_path(profile->result));
    ok = ok && (options->run == NOT_GIVEN || choose_run(subset, options->run, error));
    for (size_t i = 0; ok && where != NULL && i < where->count; i++) {
        ok = apply_condition(subset, where, *(const char **)vector_at(where, i), error);
    }
    ok = ok && (options->rank == NOT_GIVEN || choose_rank(subset, options->rank, error));

    while (ok && !subset_has_run(subset, subset->first_run)) {
        subset->first_run++;
    }
    return ok && group_runs(subset, options->group_by, error);
}

void subset_free(struct subset *subset)
{
    free(subset->group_of_run);
    vector_free(&subset->groups);
    arena_free(&subset->texts);
}

static int32_t count_runs_of(const struct subset *subset, const char *format)
{
    int32_t count = 0;

    for (int32_t run = 0; table_has_row(&subset->profile->runs, run); run++) {
        count += subset_has_run(subset, run) &&
                 strcmp(profile_run(subset->profile, run)->format, format) == 0;
    }
    return count;
}

bool subset_has_format(const struct subset *subset, const char *format)
{
    return count_runs_of(subset, format) > 0;
}

bool subset_is_all_of(const struct subset *subset, const char *format)
{
    return subset->run_count > 0 && count_runs_of(subset, format) == subset->run_count;
}
