/* Reads a result. Nothing here needs MPI.
 *
 * Tables are read by their spec, into its row struct. A table that the file lacks is empty, and
 * an optional column that it lacks has its implied value. Unknown ones are passed over.
 * The file may have been edited or damaged: check a value before using it as an index.
 */
#ifndef SHARDPROF_STORE_RESULT_H
#define SHARDPROF_STORE_RESULT_H

#include "base/error.h"
#include "tables/catalog.h"

struct result;

/* Refuses a file that is not a result, or has a newer format version. Closing accepts NULL. */
struct result *result_open(const char *path, struct error *error);
void result_close(struct result *result);

/* Whether the path holds a regular file that is a result, of any format version. */
bool result_exists(const char *path);

const char *result_path(const struct result *result);
enum result_kind result_kind(const struct result *result);

/* Root attributes: false, or NULL, if absent. A text lives as long as the result. */
bool result_integer(const struct result *result, const char *name, int64_t *value);
const char *result_text(struct result *result, const char *name);

/* Appends the ranks, which in the default layout have a group, to a VECTOR_OF(int32_t), in rising
 * order. */
MUST_CHECK bool result_ranks(const struct result *result, struct vector *ranks,
                             struct error *error);

/* Whether the release that wrote the file did not know the table. If it did, a table that is absent
 * is truly empty.
 */
bool result_predates_table(const struct result *result, const struct table_spec *spec);

/* Whether the file predates the table, or its rows lack the column and have the implied value. */
bool result_predates_column(const struct result *result, const struct table_spec *spec,
                            const char *column);

/* What a view says in place of something that the file predates: "reduce the trace again to get
 * this", or the same of profiles.
 */
const char *result_remedy(const struct result *result);

/* `rank` is NO_RANK for a root table, here and below. */
MUST_CHECK bool result_count(const struct result *result, const struct table_spec *spec,
                             int32_t rank, uint64_t *row_count, struct error *error);

/* Appends all rows of the table's spec to it. */
MUST_CHECK bool result_read(const struct result *result, int32_t rank, struct table *table,
                            struct error *error);

/* Replaces the rows of `piece` by about a megabyte of them that holds row `row`, and sets `start`
 * to the number of the first. A failure leaves it empty.
 */
MUST_CHECK bool result_read_around(const struct result *result, int32_t rank, uint64_t row,
                                   struct table *piece, uint64_t *start, struct error *error);

/* Takes some rows, which are valid during the call. Returning false ends the scan as a failure. */
typedef bool result_visitor(void *context, const struct table *piece, struct error *error);

/* Gives all rows in order, about a megabyte at a time. */
MUST_CHECK bool result_scan(const struct result *result, const struct table_spec *spec,
                            int32_t rank, result_visitor *visit, void *context,
                            struct error *error);

#endif
