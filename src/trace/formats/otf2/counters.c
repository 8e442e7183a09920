#include "trace/formats/otf2/counters.h"

enum {
    MOST_COUNTERS = 1000000 /* the types from EVENT_NATIVE_COUNTER on that mean a counter */
};

struct counter {
    uint32_t metric;
    uint32_t type;
    uint64_t total;
};

static uint32_t type_for(const char *name, size_t number)
{
    if (strcmp(name, "PAPI_TOT_INS") == 0) {
        return EVENT_INSTRUCTIONS;
    }
    return strcmp(name, "PAPI_TOT_CYC") == 0 ? EVENT_CYCLES
                                             : EVENT_NATIVE_COUNTER + (uint32_t)number;
}

struct archive_counters counters_make(const struct definitions *definitions, struct labels *labels)
{
    const struct metric_definition *metrics = definitions->metrics.entries.items;
    struct archive_counters counters = {definitions, MAP_OF(struct counter, uint32_t)};
    struct string_set names = {0};

    for (size_t i = 0; i < definitions->metrics.entries.count && names.count < MOST_COUNTERS; i++) {
        const char *name = definitions_string(definitions, metrics[i].name);

        if (metrics[i].is_running_total) {
            struct counter *counter = map_enter(&counters.by_metric, &metrics[i].id, NULL);
            counter->type = type_for(name, string_set_intern(&names, name, strlen(name)));
            labels_set_type(labels, counter->type, name);
        }
    }
    string_set_free(&names);
    return counters;
}

void counters_free(struct archive_counters *counters)
{
    map_free(&counters->by_metric);
}

void counters_restart(struct archive_counters *counters)
{
    for (size_t i = 0; i < counters->by_metric.entries.count; i++) {
        ((struct counter *)vector_at(&counters->by_metric.entries, i))->total = 0;
    }
}

uint64_t counters_take(struct archive_counters *counters, struct activity *activity,
                       uint32_t class_id, const OTF2_MetricValue *values, uint8_t count)
{
    const struct definitions *definitions = counters->definitions;
    const struct metric_class_definition *class = MAP_FIND(&definitions->metric_classes, &class_id);
    uint64_t pairs[2 * UINT8_MAX];
    size_t taken = 0;
    uint64_t fallen = 0;

    for (size_t i = 0; class != NULL && i < smaller(count, class->metrics.count); i++) {
        uint32_t metric = (uint32_t)definitions_member(definitions, class->metrics, i);
        struct counter *counter = MAP_FIND(&counters->by_metric, &metric);
        uint64_t total = values[i].unsigned_int;

        if (counter != NULL) {
            pairs[2 * taken] = counter->type;
            pairs[2 * taken + 1] = total - smaller(counter->total, total);
            taken++;
            fallen += total < counter->total;
            counter->total = total;
        }
    }
    activity_add_events(activity, activity->time, pairs, taken);
    return fallen;
}
