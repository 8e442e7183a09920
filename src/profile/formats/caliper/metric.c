#include "profile/formats/caliper/metric.h"

#include "base/text.h"
#include "profile/formats/metric_names.h"

static const struct {
    const char *caliper;
    const char *hatchet;
} renames[] = {
    {"sum#time.duration", "time"},
    {"sum#avg#sum#time.duration", "time"},
    {"inclusive#sum#time.duration", "time (inc)"},
    {"sum#avg#inclusive#sum#time.duration", "time (inc)"},
};

struct metric caliper_metric(const char *attribute, const char *alias, const char *unit)
{
    /* "Avg time/rank" does not say that it is inclusive, but its attribute's name does. */
    struct metric metric = metric_from_name(attribute);

    if (alias != NULL) {
        metric.name = alias;
        metric.scope = strstr(alias, "(inc)") != NULL ? SCOPE_INCLUSIVE : metric.scope;
    }
    for (size_t i = 0; i < COUNT_OF(renames); i++) {
        if (strcmp(metric.name, renames[i].caliper) == 0) {
            metric.name = renames[i].hatchet;
        }
    }

    if (unit != NULL) {
        metric.unit = standard_unit(unit);
    } else if (text_ends_with(attribute, "time.duration.ns")) {
        metric.unit = "ns";
    }
    return metric;
}
