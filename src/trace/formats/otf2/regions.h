/* What entering each region of an archive means, as an event and a state, and the labels of those.
 *
 * OTF2 calls any stretch of code a region: a function, an MPI call, an OpenMP construct. Regions
 * with one name are one.
 */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_REGIONS_H
#define SHARDPROF_TRACE_FORMATS_OTF2_REGIONS_H

#include "trace/formats/otf2/definitions.h"
#include "trace/records/labels.h"

enum region_class {
    REGION_OTHER,
    REGION_MPI_CALL,
    REGION_FUNCTION,
    REGION_PARALLEL,
    REGION_TASK,
    REGION_GPU_CALL,
};

/* What a region is on a GPU's stream. */
enum stream_region {
    STREAM_KERNEL,
    STREAM_COMMUNICATION,
    STREAM_COPY,
    STREAM_IDLE,
};

/* Of EVENT_COPY. */
enum copy_value {
    COPY_VALUE_TO_DEVICE = 1,
    COPY_VALUE_TO_HOST,
    COPY_VALUE_UNKNOWN,
};

#define SAME_STATE UINT32_MAX /* as in the region around it */

struct region_meaning {
    uint32_t id;
    enum region_class class;
    uint32_t type;  /* of its event; 0 for REGION_OTHER */
    uint32_t value; /* of that event, and of those for its source line and for it as a caller */
    uint32_t state;
    enum stream_region on_stream;
};

enum {
    CALLER_LEVELS = 4 /* of the functions around an MPI call, that tell its call sites apart */
};

/* Returns a MAP_OF(struct region_meaning, uint32_t), and adds the labels. */
struct map regions_interpret(const struct definitions *definitions, bool has_streams,
                             struct labels *labels);

#endif
