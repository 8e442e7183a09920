/* One line of a Caliper stream: "__rec=ctx,ref=36=149,attr=132=135,data=0.5=1".
 *
 * Commas part the fields, "=" parts a field's key and values, and a backslash quotes.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_CALIPER_RECORD_H
#define SHARDPROF_PROFILE_FORMATS_CALIPER_RECORD_H

#include <stdbool.h>

#include "base/vector.h"

enum cali_key {
    CALI_REC,
    CALI_ID,
    CALI_ATTR,
    CALI_DATA,
    CALI_PARENT,
    CALI_REF,
    CALI_KEY_COUNT,
};

/* Unquoted, and ended by a NUL. */
struct cali_value {
    const char *text;
    size_t length;
};

struct cali_field {
    size_t first;
    size_t count; /* 0 if the record lacks the field */
};

struct cali_record {
    struct cali_field fields[CALI_KEY_COUNT];
    struct vector values; /* of struct cali_value; keep it from line to line */
};

/* Splits the line in place. Fields with other keys are ignored. False if it ends in a backslash. */
MUST_CHECK bool cali_record_split(struct cali_record *record, char *line);

static inline struct cali_value cali_value_of(const struct cali_record *record, enum cali_key key,
                                              size_t index)
{
    return *(struct cali_value *)vector_at(&record->values, record->fields[key].first + index);
}

#endif
