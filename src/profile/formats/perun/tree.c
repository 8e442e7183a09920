#include "profile/formats/perun/tree.h"

#include <math.h>

#include "base/text.h"
#include "profile/formats/perun/numbers.h"
#include "profile/formats/perun/text.h"

#define UNKNOWN_SOURCE "unreachable"

/* Numbers that say which sample it is, or when it was taken, and that it makes no sense to add. */
static const char *const COORDINATES[] = {
    "address",
    "call-order",
    "order",
    "structure-unit-size",
    "metric.iteration",
    "metric.percentile",
    "snapshot",
    "time",
    "timestamp",
    "uid",
    "workload",
    "thread",
    "tid",
    "pid",
    "ppid",
    "line",
    "cluster",
    NULL,
};

static const char *const CLOCKS[] = {"real", "user", "sys", NULL};

/* A frame of a trace, or a uid. All lines of a function are one node; /properties has the lines. */
static int32_t add_frame(struct perun_profile *profile, int32_t parent, const cJSON *frame)
{
    const char *function = json_text(frame, "function", json_text(frame, "func", NULL));
    const char *source = json_text(frame, "source", json_text(frame, "file", ""));
    const char *file = strcmp(source, UNKNOWN_SOURCE) != 0 ? source : "";

    return builder_node(
        profile->builder, parent,
        &(struct node){
            .name = function != NULL ? function : perun_flat_text(frame, &profile->texts),
            .distinction = file,
            .type = "function",
            .file = file,
            .module = json_text(frame, "module", NULL),
        });
}

int32_t perun_type_node(struct perun_profile *profile, const struct perun_type *type)
{
    const cJSON *trace = json_member(&type->properties, "trace");
    const cJSON *uid = json_member(&type->properties, "uid");
    const cJSON *first = cJSON_IsArray(trace) ? trace->child : NULL;
    int32_t node = NO_NODE;

    /* The memory collector unwinds from the allocator outwards, through the uid. cJSON links the
     * first member of an array back to the last.
     */
    if (first != NULL && json_member(first, "function") != NULL) {
        const cJSON *frame = first;
        do {
            frame = frame->prev;
            node = add_frame(profile, node, frame);
        } while (frame != first);
        return node;
    }

    /* The others list the callers of the uid, from the root. */
    for (const cJSON *frame = first; frame != NULL; frame = frame->next) {
        node = add_frame(profile, node, frame);
    }
    return uid != NULL ? add_frame(profile, node, uid)
                       : builder_node(profile->builder, node, &(struct node){.name = type->id});
}

const char *perun_type_unit(struct perun_profile *profile, const struct perun_type *type)
{
    const cJSON *header = json_member(profile->document->root, "header");
    const cJSON *units = json_member(header, "units");
    const char *kind = json_text(&type->properties, "type", json_text(header, "type", ""));
    const char *subtype = json_text(&type->properties, "subtype", "");
    const char *unit = json_text(units, kind, "");

    unit = json_text(units, arena_format(&profile->texts, "%s (%s)", kind, subtype), unit);
    unit = json_text(units, arena_format(&profile->texts, "%s(%s)", kind, subtype), unit);
    return strcmp(unit, "B") == 0 ? "bytes" : unit;
}

static void add_value(struct perun_profile *profile, int32_t node, const struct metric *metric,
                      double value)
{
    int32_t number = builder_metric(profile->builder, metric);

    builder_add_value(profile->builder, node, number, value);
    if (profile->has_stacks && metric->scope == SCOPE_EXCLUSIVE) {
        builder_derive(profile->builder, DERIVE_INCLUSIVE, number);
    }
}

/* The time collector reads three clocks, which must not be added to each other. */
static const char *name_of_amount(const struct perun_type *type)
{
    const cJSON *properties = &type->properties;
    const char *clock = json_text(properties, "subtype", json_text(properties, "uid", ""));

    return strcmp(json_text(properties, "type", ""), "time") == 0 && text_is_one_of(clock, CLOCKS)
               ? clock
               : "amount";
}

/* ktrace names its figures "Total Exclusive T [ms]", "I Max", "Callees Mean [#]" and so on. Its
 * "[%]" are fractions, and its inclusive times overlap without a tree to say how.
 */
static struct metric metric_of_name(const char *name)
{
    static const struct {
        const char *word;
        enum combine combine;
    } RULES[] = {{" Min", COMBINE_MIN}, {" Max", COMBINE_MAX}, {" Mean", COMBINE_MEAN}};
    struct metric metric = {.name = name, .unit = text_ends_with(name, " [ms]") ? "ms" : NULL};

    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        if (strstr(name, RULES[i].word) != NULL) {
            metric.combine = RULES[i].combine;
        }
    }
    if (metric.unit != NULL && text_starts_with(name, "Total Exclusive ")) {
        metric.scope = SCOPE_EXCLUSIVE;
    }
    return metric;
}

void perun_measure_column(struct perun_profile *profile, const struct perun_type *type,
                          int32_t node, const char *column, double sum)
{
    bool is_amount = strcmp(column, "amount") == 0;
    struct metric metric = metric_of_name(column);

    if (is_amount || strcmp(column, "exclusive") == 0) {
        metric.name = is_amount ? name_of_amount(type) : column;
        metric.unit = perun_type_unit(profile, type);
        metric.scope = is_amount && profile->has_exclusive_column ? SCOPE_NONE : SCOPE_EXCLUSIVE;
    }
    if (!text_is_one_of(column, COORDINATES)) {
        add_value(profile, node, &metric, sum);
    }
}

void perun_measure_properties(struct perun_profile *profile, const struct perun_type *type,
                              int32_t node)
{
    for (const cJSON *member = type->properties.child; member != NULL; member = member->next) {
        double value = perun_number(member);

        if (cJSON_IsNumber(member) || (strcmp(member->string, "amount") == 0 && !isnan(value))) {
            perun_measure_column(profile, type, node, member->string, value);
        }
    }
}
