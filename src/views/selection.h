/* The rows that a user asks for by a table's name, --rank, --run, --where, --sort and --top.
 *
 * The ranks' groups are joined in rank order. Memory does not grow with the table, unless it is
 * sorted and has no --top.
 */
#ifndef SHARDPROF_VIEWS_SELECTION_H
#define SHARDPROF_VIEWS_SELECTION_H

#include "views/ranking.h"
#include "views/row_names.h"
#include "views/view.h"

struct selection {
    const struct result *result;
    const struct table_spec *stored;
    const struct table_spec *spec; /* of the rows that are given: with their names */
    struct row_names *names;
    int32_t rank; /* the only one wanted, or NO_RANK */
    uint64_t top;
    struct vector wanted_runs; /* bool, by run; empty if all are */

    bool is_sorted;
    bool is_descending;
    const struct column *sort; /* NULL for the rank of the group */
};

/* An unknown table or column is a usage error that lists the known ones. After success, free the
 * selection.
 */
MUST_CHECK bool selection_make(struct selection *selection, struct result *result,
                               const struct view_options *options, struct error *error);
void selection_free(struct selection *selection);

MUST_CHECK bool selection_scan(const struct selection *selection, row_visitor *visit, void *context,
                               struct error *error);

#endif
