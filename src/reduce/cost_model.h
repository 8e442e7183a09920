/* Predicts the time of a trace's reduction on a cluster. docs/sizing.md has the counts behind it.
 */
#ifndef SHARDPROF_REDUCE_COST_MODEL_H
#define SHARDPROF_REDUCE_COST_MODEL_H

#include <stdint.h>

enum {
    EXCHANGE_SIZE = 1 << 25 /* of each worker's input between two exchanges of records */
};

/* Without the time that the file system takes, which no count can tell. */
struct predicted_cost {
    double computing_s; /* of each worker */
    uint64_t meetings;
    double meeting_s;
    double groups_s; /* in which worker 0 makes a group for each rank */
};

struct predicted_cost cost_predict(uint64_t text_size, uint64_t ranks, uint64_t workers);

#endif
