/* The columns of a Caliper json-split file: which of them place a row, and which are metrics. */
#ifndef SHARDPROF_PROFILE_FORMATS_CALIPER_COLUMNS_H
#define SHARDPROF_PROFILE_FORMATS_CALIPER_COLUMNS_H

#include "profile/formats/caliper/profile.h"
#include "profile/formats/json_reading.h"

/* The columns that place a row. */
enum role {
    ROLE_CALL_PATH,
    ROLE_REGION,
    ROLE_RANK,
    ROLE_LOCATION,
    ROLE_MODULE,
    ROLE_FUNCTION,
    ROLE_KERNEL,
    ROLE_ACTIVITY,
    ROLE_CHANNEL,
    ROLE_OTHER,
};

struct split_column {
    const char *name;
    enum role role;
    bool is_value;
    bool is_metric;
    struct caliper_column measured;
    bool is_weight;
    uint32_t weight_name;
};

struct split_columns {
    struct caliper_profile *profile;
    const struct json_document *document;
    struct vector list;  /* of struct split_column */
    enum role tree_role; /* ROLE_REGION also if there are only sampled functions */
};

/* The name of the column that has a role other than ROLE_OTHER. */
const char *split_role_name(enum role role);

/* Fills in `list` and `tree_role` from "columns" and "column_metadata", and declares the metrics.
 */
MUST_CHECK bool split_columns_read(struct split_columns *columns, const cJSON *names,
                                   const cJSON *metadata, struct error *error);

#endif
