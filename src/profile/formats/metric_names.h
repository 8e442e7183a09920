/* What a metric's name says of it, for the formats that say little else. */
#ifndef SHARDPROF_PROFILE_FORMATS_METRIC_NAMES_H
#define SHARDPROF_PROFILE_FORMATS_METRIC_NAMES_H

#include "base/string_set.h"
#include "base/vector.h"
#include "profile/tree/builder.h"

/* "s" for "sec", "us" for "usec", and so on. An unknown word, or NULL, is returned as it is. */
const char *standard_unit(const char *word);

/* A metric with this name, which it borrows. It is inclusive if the name holds "(inc)", "(I)" or
 * "inclusive". Its unit is a known one in brackets, as in "time (ns)". A word such as "max" or
 * "avg" gives its way to combine.
 */
struct metric metric_from_name(const char *name);

/* From the words of a row of /metrics, as shardprof's exports give them. The texts are borrowed. */
struct metric metric_from_words(const char *name, const char *unit, const char *scope,
                                const char *combine);

/* The metrics of one file, to find those that lack their inclusive or exclusive counterpart. */
struct metric_pairs {
    struct string_set quantities;
    struct vector pairs;
};

struct metric_pairs metric_pairs_make(void);
void metric_pairs_free(struct metric_pairs *pairs);

/* builder_metric(), which also notes the metric. */
int32_t metric_pairs_add(struct metric_pairs *pairs, struct builder *builder,
                         const struct metric *metric);

/* Has the builder derive the missing counterparts of the metrics that can be summed. */
void metric_pairs_complete(const struct metric_pairs *pairs, struct builder *builder);

#endif
