/* The resources of a Perun profile, from any of its layouts, as resource types.
 *
 * A type is the records that have the same persistent properties, with a column for each key that
 * varies. Newer profiles store types. Older ones list records under "global", "snapshots" or
 * "resources", and get the ids here that Perun gives them when it loads them.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_PERUN_TYPES_H
#define SHARDPROF_PROFILE_FORMATS_PERUN_TYPES_H

#include "syntax/json.h"

struct perun_column {
    const char *name;
    struct vector values; /* const cJSON * */
};

struct perun_type {
    const char *id;
    const cJSON *place;    /* where the file defines it, for an error */
    cJSON properties;      /* an object, with sorted keys */
    struct vector columns; /* struct perun_column */
};

/* Fills a VECTOR_OF(struct perun_type), which borrows from the document. Numbers must have their
 * spellings. Free the types after a failure too.
 */
MUST_CHECK bool perun_types_read(struct json_document *document, struct vector *types,
                                 struct error *error);
void perun_types_free(struct vector *types);

/* The column of that name, or NULL. */
struct perun_column *perun_type_column(const struct perun_type *type, const char *name);

#endif
