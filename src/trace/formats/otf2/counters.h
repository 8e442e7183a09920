/* An archive's hardware counters. OTF2 has their running totals, and a reading is the rise. */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_COUNTERS_H
#define SHARDPROF_TRACE_FORMATS_OTF2_COUNTERS_H

#include "trace/formats/otf2/activity.h"

struct archive_counters {
    const struct definitions *definitions; /* borrowed */
    struct map by_metric;
};

/* Gives each running total an event type, and adds its label. */
struct archive_counters counters_make(const struct definitions *definitions, struct labels *labels);
void counters_free(struct archive_counters *counters);

/* Before each thread, whose totals begin at 0. */
void counters_restart(struct archive_counters *counters);

/* Records the values of a class of metrics. Other metrics, such as memory in use, are passed over.
 * Returns how many totals fell, which count as no rise.
 */
uint64_t counters_take(struct archive_counters *counters, struct activity *activity,
                       uint32_t class_id, const OTF2_MetricValue *values, uint8_t count);

#endif
