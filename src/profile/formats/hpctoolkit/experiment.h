/* HPCToolkit's experiment.xml: the call tree and the metrics of a database. */
#ifndef SHARDPROF_PROFILE_FORMATS_HPCTOOLKIT_EXPERIMENT_H
#define SHARDPROF_PROFILE_FORMATS_HPCTOOLKIT_EXPERIMENT_H

#include "base/map.h"
#include "profile/formats/format.h"

/* Where the values of one XML element go. */
struct experiment_target {
    uint32_t id;
    int32_t node;
    int32_t owner; /* of a statement: the node whose stored exclusive values include its own */
};

struct experiment_metric {
    uint32_t id; /* the column of a metric-db file, or the number of a summary */
    int32_t metric;
    bool is_counted_in_owner;
};

struct experiment {
    struct map targets; /* by id; empty if the summaries were asked for */
    struct map metrics; /* by id */
    uint32_t last_id;
    bool is_foreign; /* reading failed because the XML is some other program's */
};

struct experiment experiment_make(void);
void experiment_free(struct experiment *experiment);

/* Adds the tree and the metadata to the builder. With `takes_summaries`, the metrics are those
 * summed over all threads, and their values are added too; otherwise, the metric-db columns.
 */
MUST_CHECK bool experiment_read(struct experiment *experiment, const char *path,
                                bool takes_summaries, struct builder *builder, struct error *error);

void experiment_add_value(struct builder *builder, const struct experiment_target *target,
                          const struct experiment_metric *metric, double value);

#endif
