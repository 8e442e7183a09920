/* The first rows of a table in some order, found in one pass that holds about twice as many.
 * Ties keep the order of the file, and NaN comes last in either direction.
 */
#ifndef SHARDPROF_VIEWS_RANKING_H
#define SHARDPROF_VIEWS_RANKING_H

#include "base/table.h"

struct row_order {
    const struct table_spec *spec;
    const struct column *column; /* NULL for the rank of the group */
    bool is_descending;
    uint64_t top; /* how many rows are wanted */
};

/* `rank` is that of the row's group, or NO_RANK. The row is valid during the call. */
typedef void row_visitor(void *context, int32_t rank, const void *row);

struct ranking {
    struct row_order order;
    struct vector entries;
    struct arena copies; /* of the entries' rows and texts */
    uint64_t offered;
    bool is_full; /* the first `top` entries are sorted, and a row must beat the last of them */
};

struct ranking ranking_make(struct row_order order);
void ranking_free(struct ranking *ranking);

/* Copies the row if it may be among the first. */
void ranking_offer(struct ranking *ranking, int32_t rank, const void *row);

void ranking_visit(struct ranking *ranking, row_visitor *visit, void *context);

#endif
