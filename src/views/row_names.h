/* Names for the numbers in a table's rows, such as a node's or an event's. They are looked up in
 * other tables of the result, and follow the stored columns.
 */
#ifndef SHARDPROF_VIEWS_ROW_NAMES_H
#define SHARDPROF_VIEWS_ROW_NAMES_H

#include "store/result.h"

struct row_names;

/* For any table, though most gain no column. `rank` is the only one wanted, or NO_RANK. Freeing
 * accepts NULL.
 */
struct row_names *row_names_load(const struct result *result, const struct table_spec *stored,
                                 int32_t rank, struct error *error);
void row_names_free(struct row_names *names);

/* The stored columns, and then the names. It lives as long as they do. */
const struct table_spec *row_names_spec(const struct row_names *names);

/* A row of that spec for a stored one, valid until the next call. An unknown name is "". */
const void *row_names_apply(struct row_names *names, const void *stored);

#endif
