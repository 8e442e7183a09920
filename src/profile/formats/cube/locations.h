/* From the locations as a Cube profile lists them to the columns of its data. */
#ifndef SHARDPROF_PROFILE_FORMATS_CUBE_LOCATIONS_H
#define SHARDPROF_PROFILE_FORMATS_CUBE_LOCATIONS_H

#include "base/error.h"
#include "base/vector.h"

struct cube_location {
    int32_t id; /* its column */
    int32_t rank;
    int32_t thread;
    bool is_cpu; /* and not a stream of a device, or a source of metrics */
};

/* Numbers the other locations of each rank after its CPU threads, and sorts all by column. Fails,
 * with a cause that names no file, unless every column and every thread has one location.
 */
MUST_CHECK bool locations_arrange(struct vector *locations, struct error *error);

/* For vector_sort: by rank, CPU threads first, and by thread. */
int locations_compare_threads(const void *left, const void *right);

#endif
