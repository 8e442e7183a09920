#include "profile/formats/caliper/columns.h"

#include "profile/formats/caliper/metric.h"

/* A column goes by its alias if the query gave one, as Caliper's recipes do. */
static const struct {
    const char *name;
    enum role role;
} ROLES[] = {
    {"source.function#callpath.address", ROLE_CALL_PATH},
    {"path", ROLE_REGION},
    {"mpi.rank", ROLE_RANK},
    {"sourceloc#cali.sampler.pc", ROLE_LOCATION},
    {"module#cali.sampler.pc", ROLE_MODULE},
    {"Module", ROLE_MODULE},
    {"source.function#cali.sampler.pc", ROLE_FUNCTION},
    {"Function", ROLE_FUNCTION},
    {"cupti.kernel.name", ROLE_KERNEL},
    {"rocm.kernel.name", ROLE_KERNEL},
    {"Kernel", ROLE_KERNEL},
    {"cupti.activity.kind", ROLE_ACTIVITY},
    {"rocm.activity", ROLE_ACTIVITY},
    {"spot.channel", ROLE_CHANNEL},
};

const char *split_role_name(enum role role)
{
    size_t i = 0;

    while (i + 1 < COUNT_OF(ROLES) && ROLES[i].role != role) {
        i++;
    }
    return ROLES[i].name;
}

/* Of all these, only the rank can be a value. */
static enum role role_of(const char *name, bool is_value)
{
    for (size_t i = 0; i < COUNT_OF(ROLES); i++) {
        if (strcmp(name, ROLES[i].name) == 0 && (!is_value || ROLES[i].role == ROLE_RANK)) {
            return ROLES[i].role;
        }
    }
    return ROLE_OTHER;
}

static void declare_metric(struct split_columns *columns, struct split_column *column,
                           const cJSON *details)
{
    const cJSON *description = json_member(details, "shardprof_metric");
    struct metric metric =
        description != NULL
            ? json_described_metric(description)
            : caliper_metric(column->name, NULL, json_text(details, "attribute.unit", NULL), "us");

    column->measured = caliper_declare(columns->profile, column->name, &metric);
    column->is_weight = caliper_is_weight(column->name);
    column->weight_name = caliper_name(columns->profile, column->name);
}

static bool read_column(struct split_columns *columns, const cJSON *name, const cJSON *details,
                        struct error *error)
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
    column->role = is_described ? ROLE_OTHER : role_of(column->name, column->is_value);
    if (column->role == ROLE_CALL_PATH) {
        columns->tree_role = ROLE_CALL_PATH;
    } else if (columns->tree_role == ROLE_OTHER &&
               (column->role == ROLE_REGION || column->role == ROLE_FUNCTION)) {
        columns->tree_role = ROLE_REGION;
    }

    column->is_metric = column->is_value && column->role == ROLE_OTHER &&
                        (is_described || caliper_is_metric(column->name));
    if (column->is_metric) {
        declare_metric(columns, column, details);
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

    const cJSON *details = metadata->child;
    bool ok = true;

    columns->tree_role = ROLE_OTHER;
    for (const cJSON *name = names->child; ok && name != NULL; name = name->next) {
        ok = read_column(columns, name, details, error);
        details = details->next;
    }

    if (ok && columns->tree_role == ROLE_OTHER) {
        return JSON_FAIL(columns->document, names, error,
                         "no column holds a call tree: expected \"%s\" or \"%s\"",
                         split_role_name(ROLE_REGION), split_role_name(ROLE_CALL_PATH));
    }
    return ok;
}
