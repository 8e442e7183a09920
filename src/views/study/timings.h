/* Each region's value per rank at each size, over the runs of one or more results of profiles. */
#ifndef SHARDPROF_VIEWS_STUDY_TIMINGS_H
#define SHARDPROF_VIEWS_STUDY_TIMINGS_H

#include "views/label_tree.h"
#include "views/profile/subset.h"

enum {
    WHOLE_RUN = 0 /* the item that is the root of all regions */
};

struct timing_options {
    const char *by;       /* a key of --group-by whose values are numbers; NULL for ranks */
    const char *metric;   /* or NULL */
    struct vector where;  /* const char *: "KEY=VALUE" */
    struct vector derive; /* const char *: "NAME = FORMULA" */
    bool inclusive;
};

struct run_size {
    double size;
    uint64_t run_count;
};

struct timings {
    const char *key;
    const char *name; /* of the quantity */
    const char *unit;
    const char *per;   /* "rank" or "thread"; NULL for a metric that is no sum */
    bool is_inclusive; /* and otherwise the regions' values are their own */
    bool has_total;
    bool is_ratio;      /* neither a sum nor a time, so that less need not be better */
    bool has_one_shape; /* all runs have as many ranks and threads */

    struct vector sizes; /* struct run_size, rising; at least two */
    struct label_tree items;
    struct map cells;
    struct vector regions;  /* int32_t: the items that have a value, but for WHOLE_RUN */
    struct vector warnings; /* const char * */
    struct arena texts;
};

/* `paths` is a VECTOR_OF(const char *). Free the timings after a failure too. */
MUST_CHECK bool timings_load(struct timings *timings, const struct vector *paths,
                             const struct timing_options *options, struct error *error);
void timings_free(struct timings *timings);

static inline const struct run_size *timings_size(const struct timings *timings, size_t index)
{
    return vector_at(&timings->sizes, index);
}

/* Over the runs at the size with that index. The count is 0 where the value is not known. */
struct spread timings_at(const struct timings *timings, int32_t item, size_t size);

#endif
