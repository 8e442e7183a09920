/* What is found out about a trace's GPUs before the analyses run. Zeroed, it says there are none.
 */
#ifndef SHARDPROF_TRACE_ANALYSES_DEVICES_H
#define SHARDPROF_TRACE_ANALYSES_DEVICES_H

#include "trace/records/windows.h"

struct device_gap {
    uint32_t rank; /* whose work ends it, or else came before it */
    int32_t device;
    struct interval span;
    uint64_t idle; /* its analysed time */
};

struct devices {
    bool are_used;       /* the trace has streams, or the labels of a GPU's runtime */
    bool derives_states; /* its CPU threads have none: trace/analyses/derived_states.h */
    struct vector gaps;  /* of this worker's ranks: by rank, and then the longest first */

    /* On worker 0, for the analysed application. The analyses add the last two. */
    struct vector rows; /* of struct device_row */
    bool has_calls;
    uint64_t useful_call_time; /* in the runtime, and yet in state 1 */
};

#endif
