#include "profile/formats/perun/resources.h"

#include <math.h>

#include "base/map.h"
#include "base/string_set.h"
#include "base/units.h"
#include "profile/formats/perun/numbers.h"
#include "profile/formats/perun/text.h"
#include "profile/formats/perun/tree.h"
#include "tables/perun_tables.h"

struct snapshot {
    uint64_t number;
    struct snapshot_row row;
};

struct tabulation {
    struct perun_profile *profile;
    struct vector numbers; /* double */
    struct vector items;   /* struct flat_item */
    struct map snapshots;
};

/* What only JSON can say of the sample, or "". */
static const char *json_of_sample(const cJSON *sample, double value, struct arena *texts)
{
    if (cJSON_IsNumber(sample)) {
        return fabs(value) >= FIRST_INEXACT_INTEGER && perun_is_integer(sample)
                   ? sample->valuestring
                   : "";
    }
    return isnan(value) ? perun_json(sample, texts) : "";
}

/* Adds the column's samples, and gathers the numbers among them. */
static void add_samples(struct tabulation *tabulation, const struct perun_column *column,
                        struct aggregate_row *aggregate)
{
    struct perun_profile *profile = tabulation->profile;
    const cJSON *const *samples = column->values.items;
    struct string_set spellings = {0};
    struct vector large = VECTOR_OF(double);

    tabulation->numbers.count = 0;
    for (size_t i = 0; i < column->values.count; i++) {
        double value = perun_number(samples[i]);
        const char *json = json_of_sample(samples[i], value, &profile->texts);

        builder_add_row(
            profile->builder, &samples_table,
            &(struct sample_row){0, aggregate->resource, column->name, (int64_t)i, value, json});
        if (isnan(value) || json[0] != '\0') {
            string_set_intern(&spellings, json, strlen(json));
        }
        if (isnan(value)) {
            builder_warn(profile->builder, "not_a_number",
                         "a sample that is not a number counts only in count and nunique", 0);
            continue;
        }
        if (json[0] != '\0') {
            vector_append(&large, &value, 1);
        }
        vector_append(&tabulation->numbers, &value, 1);
        aggregate->sum += value;
    }

    /* Large integers, such as addresses, are told apart by their digits and not as doubles. */
    aggregate->nunique =
        perun_sort_numbers(&tabulation->numbers) - perun_sort_numbers(&large) + spellings.count;
    string_set_free(&spellings);
    vector_free(&large);
}

/* Returns the column's sum. */
static double add_column(struct tabulation *tabulation, const struct resource_type_row *type,
                         const struct perun_column *column)
{
    const struct vector *numbers = &tabulation->numbers;
    struct aggregate_row row = {.resource = type->resource,
                                .type = type->type,
                                .column = column->name,
                                .count = (int64_t)column->values.count,
                                .min = NAN,
                                .max = NAN};

    add_samples(tabulation, column, &row);
    if (numbers->count > 0) {
        row.min = perun_quantile(numbers, 0);
        row.max = perun_quantile(numbers, 1);
        row.median = perun_quantile(numbers, 0.5);
        row.mean = row.sum / (double)numbers->count;
    }
    builder_add_row(tabulation->profile->builder, &aggregates_table, &row);
    return row.sum;
}

static bool add_properties(struct tabulation *tabulation, const struct perun_type *type,
                           int32_t resource, struct error *error)
{
    struct perun_profile *profile = tabulation->profile;
    struct vector *items = &tabulation->items;

    items->count = 0;
    for (const cJSON *member = type->properties.child; member != NULL; member = member->next) {
        if (!perun_flatten(member->string, member, items, &profile->texts)) {
            return JSON_FAIL(profile->document, type->place, error,
                             "the property \"%s\" nests deeper than the limit of %d levels",
                             member->string, PERUN_DEEPEST_VALUE);
        }
    }
    for (size_t i = 0; i < items->count; i++) {
        const struct flat_item *item = vector_at(items, i);
        builder_add_row(profile->builder, &properties_table,
                        &(struct property_row){0, resource, type->id, item->key, item->value});
    }
    return true;
}

static int64_t count_rows(struct perun_profile *profile, const struct perun_type *type)
{
    size_t shortest = type->columns.count > 0 ? SIZE_MAX : 1;
    size_t longest = 0;

    for (size_t i = 0; i < type->columns.count; i++) {
        const struct perun_column *column = vector_at(&type->columns, i);
        shortest = smaller(shortest, column->values.count);
        longest = larger(longest, column->values.count);
    }
    if (longest > shortest) {
        builder_warn(profile->builder, "uneven_columns",
                     "a resource type has columns of several lengths; all samples are kept, but "
                     "those of one row number need not belong together",
                     0);
    }
    return (int64_t)shortest;
}

static struct snapshot_row *find_snapshot(struct tabulation *tabulation,
                                          const struct perun_type *type, struct error *error)
{
    struct json_document *document = tabulation->profile->document;
    const cJSON *given = json_member(&type->properties, "snapshot");
    uint64_t number = 0;
    bool is_new = false;

    if (given != NULL && (given->valuestring == NULL ||
                          !parse_unsigned(given->valuestring, &number) || number > INT64_MAX)) {
        json_set_error(document, type->place, error, "\"snapshot\" is not a whole number");
        return NULL;
    }

    struct snapshot *snapshot = map_enter(&tabulation->snapshots, &number, &is_new);
    if (is_new) {
        snapshot->row.snapshot = (int64_t)number;
        snapshot->row.time =
            perun_flat_text(json_member(&type->properties, "time"), &document->arena);
    }
    return &snapshot->row;
}

static bool add_type(struct tabulation *tabulation, int32_t resource, struct error *error)
{
    struct perun_profile *profile = tabulation->profile;
    const struct perun_type *type = vector_at(&profile->types, (size_t)resource);
    struct snapshot_row *snapshot = find_snapshot(tabulation, type, error);

    if (snapshot == NULL || !add_properties(tabulation, type, resource, error)) {
        return false;
    }

    const struct resource_type_row row = {
        .resource = resource,
        .type = type->id,
        .node = perun_type_node(profile, type),
        .rows = count_rows(profile, type),
        .uid = perun_flat_text(json_member(&type->properties, "uid"), &profile->texts),
        .snapshot = snapshot->snapshot,
        .unit = perun_type_unit(profile, type),
        .json = perun_json(&type->properties, &profile->texts),
    };
    builder_add_row(profile->builder, &resource_types_table, &row);
    snapshot->types++;
    snapshot->rows += row.rows;

    for (size_t i = 0; i < type->columns.count; i++) {
        const struct perun_column *column = vector_at(&type->columns, i);
        double sum = add_column(tabulation, &row, column);

        perun_measure_column(profile, type, row.node, column->name, sum);
        snapshot->amount += strcmp(column->name, "amount") == 0 ? sum : 0;
    }
    if (type->columns.count == 0) {
        perun_measure_properties(profile, type, row.node);
    }
    return true;
}

static int compare_snapshots(const void *left, const void *right)
{
    return THREE_WAY(((const struct snapshot *)left)->number,
                     ((const struct snapshot *)right)->number);
}

bool perun_add_resources(struct perun_profile *profile, struct error *error)
{
    struct tabulation tabulation = {profile, VECTOR_OF(double), VECTOR_OF(struct flat_item),
                                    MAP_OF(struct snapshot, uint64_t)};
    bool ok = true;

    for (size_t i = 0; ok && i < profile->types.count; i++) {
        arena_reset(&profile->texts);
        ok = add_type(&tabulation, (int32_t)i, error);
    }

    map_sort(&tabulation.snapshots, compare_snapshots);
    for (size_t i = 0; i < tabulation.snapshots.entries.count; i++) {
        const struct snapshot *snapshot = vector_at(&tabulation.snapshots.entries, i);
        builder_add_row(profile->builder, &snapshots_table, &snapshot->row);
    }

    vector_free(&tabulation.numbers);
    vector_free(&tabulation.items);
    map_free(&tabulation.snapshots);
    return ok;
}
