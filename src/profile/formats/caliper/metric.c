#include "profile/formats/caliper/metric.h"

#include "base/text.h"
#include "profile/formats/metric_names.h"

static const struct {
    const char *caliper;
    const char *hatchet;
} RENAMES[] = {
    {"sum#time.duration", "time"},
    {"sum#avg#sum#time.duration", "time"},
    {"inclusive#sum#time.duration", "time (inc)"},
    {"sum#avg#inclusive#sum#time.duration", "time (inc)"},
};

/* Each aggregation of CalQL puts one of these before the name of its operand. */
static const struct operation {
    const char *prefix;
    enum combine combine;
    bool is_inclusive;
    bool stays_additive; /* if its operand adds up along the tree, so does its result */
    bool keeps_unit;
} OPERATIONS[] = {
    {"sum#", COMBINE_SUM, false, true, true},
    {"inclusive#", COMBINE_SUM, true, true, true},
    {"scale#", COMBINE_SUM, false, true, false},
    {"iscale#", COMBINE_SUM, true, true, false},
    {"percent_total#", COMBINE_SUM, false, true, false},
    {"ipercent_total#", COMBINE_SUM, true, true, false},
    {"min#", COMBINE_MIN, false, false, true},
    {"imin#", COMBINE_MIN, true, false, true},
    {"max#", COMBINE_MAX, false, false, true},
    {"imax#", COMBINE_MAX, true, false, true},
    {"avg#", COMBINE_MEAN, false, true, true},
    {"variance#", COMBINE_MEAN, false, false, false},
    {"ratio#", COMBINE_MEAN, false, false, false},
    {"iratio#", COMBINE_MEAN, true, false, false},
    {"any#", COMBINE_MEAN, false, false, true},
};

/* A name such as "max#inclusive#sum#time.duration", taken apart. */
struct operations {
    const struct operation *last; /* the leftmost, or NULL */
    const char *operand;
    bool is_inclusive;
    bool is_additive;
    bool keeps_unit;
};

static const struct operation *operation_at(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++) {
        if (text_starts_with(name, OPERATIONS[i].prefix)) {
            return &OPERATIONS[i];
        }
    }
    return NULL;
}

static struct operations operations_of(const char *name)
{
    struct operations all = {operation_at(name), name, false, true, true};

    for (const struct operation *one = all.last; one != NULL; one = operation_at(all.operand)) {
        all.operand += strlen(one->prefix);
        all.is_inclusive = all.is_inclusive || one->is_inclusive;
        all.is_additive = all.is_additive && one->stays_additive;
        all.keeps_unit = all.keeps_unit && one->keeps_unit;
    }
    return all;
}

/* Whether it says when a record was taken. */
static bool is_moment(const char *operand)
{
    static const char *const MOMENTS[] = {"timeseries.starttime", "timeseries.snapshot",
                                          "loop.start_iteration", NULL};

    return text_is_one_of(operand, MOMENTS) || text_starts_with(operand, "iteration#");
}

/* How an attribute combines that is no amount; COMBINE_SUM for all others. */
static enum combine combine_of_operand(const char *operand)
{
    if (is_moment(operand)) {
        return COMBINE_MIN;
    }
    if (text_ends_with(operand, "highwatermark")) {
        return COMBINE_MAX;
    }

    /* The last is an alias, such as "MB/s", which is all that json-split keeps of a ratio. */
    return text_starts_with(operand, "topdown.") || text_ends_with(operand, "/s") ? COMBINE_MEAN
                                                                                  : COMBINE_SUM;
}

static const char *implied_unit(const struct operations *operations, const struct metric *metric,
                                const char *duration_unit)
{
    const char *operand = operations->operand;

    /* Caliper's recipes scale these two to seconds, and not all of them say so. */
    if (!operations->keeps_unit) {
        bool is_time = strcmp(metric->name, "time") == 0 || strcmp(metric->name, "time (gpu)") == 0;
        return is_time && strstr(operand, ".duration") != NULL ? "s" : NULL;
    }
    if (strchr(operand, '/') == NULL && text_ends_with(operand, "time.duration.ns")) {
        return "ns";
    }
    if (strchr(operand, '/') == NULL && text_ends_with(operand, "time.duration")) {
        return duration_unit;
    }
    return metric->unit;
}

bool caliper_is_metric(const char *attribute)
{
    static const char *const KEYS[] = {"Node order", "thread", "omp.thread.id", "pthread.id", NULL};

    return !text_is_one_of(attribute, KEYS) && !text_ends_with(attribute, "aggregate.slot");
}

struct metric caliper_metric(const char *attribute, const char *alias, const char *unit,
                             const char *duration_unit)
{
    struct operations operations = operations_of(attribute);
    enum combine own = combine_of_operand(operations.operand);
    struct metric metric = metric_from_name(attribute);

    if (operations.last != NULL) {
        metric.combine = operations.last->combine;
    } else if (own != COMBINE_SUM) {
        metric.combine = own;
    }

    /* "Avg time/rank" does not say that it is inclusive, but its attribute's name does. */
    if (operations.is_inclusive || (alias != NULL && strstr(alias, "(inc)") != NULL)) {
        metric.scope = SCOPE_INCLUSIVE;
    }

    /* The ranks' maxima may be added up, but not those of a region and its children. */
    bool is_sum_of_ranks_only =
        metric.combine == COMBINE_SUM && (!operations.is_additive || own != COMBINE_SUM);
    if (is_sum_of_ranks_only || is_moment(operations.operand)) {
        metric.scope = SCOPE_NONE;
    }

    metric.name = alias != NULL ? alias : attribute;
    for (size_t i = 0; i < COUNT_OF(RENAMES); i++) {
        if (strcmp(metric.name, RENAMES[i].caliper) == 0) {
            metric.name = RENAMES[i].hatchet;
        }
    }
    metric.unit =
        unit != NULL ? standard_unit(unit) : implied_unit(&operations, &metric, duration_unit);
    return metric;
}
