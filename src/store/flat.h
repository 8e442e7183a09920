/* The flat layout, which has no group for each rank.
 *
 * A table of the ranks, such as `timeline`, is the root table /rank_timeline, with a first column
 * `rank`, in rank order. /rank_index/timeline says where each rank's rows lie in it, and
 * /rank_index/ranks lists the ranks.
 */
#ifndef SHARDPROF_STORE_FLAT_H
#define SHARDPROF_STORE_FLAT_H

#include "base/table.h"

struct rank_list_row {
    int32_t rank;
};
extern const struct table_spec rank_list_table;

struct rank_index_row {
    int32_t rank;
    int64_t first_row;
    int64_t row_count;
};

/* The root tables that stand for a table of the ranks. */
struct flat_specs {
    const struct table_spec *original;
    struct table_spec rows; /* in memory, a row is the original's, followed by its rank */
    struct table_spec index;
    struct column columns[MOST_COLUMNS];
    char *rows_name;
    char *index_name;
};

struct flat_specs *flat_specs_create(const struct table_spec *original) NEVER_NULL;
void flat_specs_destroy(struct flat_specs *specs);

static inline int32_t *flat_rank_of(const struct flat_specs *specs, void *row)
{
    void *cell = (char *)row + specs->original->row_size;

    return cell;
}

#endif
