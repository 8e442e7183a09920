#include "profile/formats/caliper/columns.h"

#include "base/text.h"
#include "profile/formats/metric_names.h"

static const char *const ROLE_COLUMNS[ROLE_OTHER] = {
    [ROLE_CALL_PATH] = "source.function#callpath.address",
    [ROLE_REGION] = "path",
    [ROLE_RANK] = "mpi.rank",
    [ROLE_LOCATION] = "sourceloc#cali.sampler.pc",
    [ROLE_MODULE] = "module#cali.sampler.pc",
};

const char *split_role_name(enum role role)
{
    return ROLE_COLUMNS[role];
}

static bool is_metric_name(const char *name)
{
    static const char *const KEYS[] = {"Node order", "thread", "omp.thread.id", "pthread.id"};

    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        if (strcmp(name, KEYS[i]) == 0) {
            return false;
        }
    }
    return !text_ends_with(name, "aggregate.slot");
}

static struct metric describe_metric(const char *name, const cJSON *details)
{
    static const char *const RENAMES[][2] = {
        {"sum#time.duration", "time"},
        {"sum#avg#sum#time.duration", "time"},
        {"inclusive#sum#time.duration", "time (inc)"},
        {"sum#avg#inclusive#sum#time.duration", "time (inc)"},
    };
    const cJSON *description = json_member(details, "shardprof_metric");
    struct metric metric = metric_from_name(name);

    if (description != NULL) {
        return json_described_metric(description);
    }
    for (size_t i = 0; i < COUNT_OF(RENAMES); i++) {
        metric.name = strcmp(name, RENAMES[i][0]) == 0 ? RENAMES[i][1] : metric.name;
    }
    if (text_ends_with(name, "time.duration")) {
        metric.unit = "us";
    } else if (text_ends_with(name, "time.duration.ns")) {
        metric.unit = "ns";
    }
    metric.unit = standard_unit(json_text(details, "attribute.unit", metric.unit));
    return metric;
}

static bool read_column(struct split_columns *columns, const cJSON *name, const cJSON *details,
                        struct metric_pairs *pairs, struct error *error)
{
    const cJSON *is_value =
        json_require(columns->document, details, "is_value", cJSON_True | cJSON_False, error);

    if (is_value == NULL) {
        return false;
    }
    if (!cJSON_IsString(name)) {
        return JSON_FAIL(columns->document, name, error, "a column's name is not a string");
    }

    struct split_column *column = vector_push(&columns->list);
    column->name = name->valuestring;
    column->is_value = cJSON_IsTrue(is_value);

    bool is_described = json_member(details, "shardprof_metric") != NULL;
    column->role = is_described ? ROLE_OTHER : ROLE_CALL_PATH;
    while (column->role < ROLE_OTHER && strcmp(column->name, ROLE_COLUMNS[column->role]) != 0) {
        column->role++;
    }

    if (!column->is_value && column->role <= ROLE_REGION && column->role < columns->tree_role) {
        columns->tree_role = column->role;
    }
    column->is_metric = column->is_value && column->role == ROLE_OTHER &&
                        (is_described || is_metric_name(column->name));
    if (column->is_metric) {
        struct metric metric = describe_metric(column->name, details);
        column->metric = metric_pairs_add(pairs, columns->builder, &metric);
    }
    return true;
}

bool split_columns_read(struct split_columns *columns, const cJSON *names, const cJSON *metadata,
                        struct error *error)
{
    if (cJSON_GetArraySize(names) != cJSON_GetArraySize(metadata)) {
        return JSON_FAIL(columns->document, metadata, error,
                         "\"columns\" and \"column_metadata\" differ in length");
    }

    struct metric_pairs pairs = metric_pairs_make();
    const cJSON *details = metadata->child;
    bool ok = true;

    columns->tree_role = ROLE_OTHER;
    for (const cJSON *name = names->child; ok && name != NULL; name = name->next) {
        ok = read_column(columns, name, details, &pairs, error);
        details = details->next;
    }
    metric_pairs_complete(&pairs, columns->builder);
    metric_pairs_free(&pairs);

    if (ok && columns->tree_role == ROLE_OTHER) {
        return JSON_FAIL(columns->document, names, error,
                         "no column holds a call tree: expected \"%s\" or \"%s\"",
                         ROLE_COLUMNS[ROLE_REGION], ROLE_COLUMNS[ROLE_CALL_PATH]);
    }
    return ok;
}
