/* The output of PAPI's high-level API: a directory with one JSON file for each process.
 *
 * In the new layout, threads and regions are objects, and each execution of a region names its
 * parent. In the old one they are arrays, with no nesting, and executions are summed already.
 */
#include <errno.h>
#include <stdlib.h>

#include "base/integers.h"
#include "base/map.h"
#include "base/string_set.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/formats/json_reading.h"
#include "profile/formats/registry.h"
#include "syntax/json_head.h"

enum {
    EXCLUDED = NO_NODE - 1, /* in place of a node */
    NO_SELF = -1,
};

struct event {
    int32_t metric;
    int32_t self;
};

/* A region's entry in the new layout. */
struct execution {
    uint64_t id;
    const cJSON *region;
    int32_t node;
};

struct process {
    struct reading *reading;
    struct json_document *document;
    bool has_nesting;
    struct string_set event_names;
    struct vector events;
    struct map executions; /* of the thread being read */
};

/* A damaged file is claimed by its name, since passing it over would renumber the other ranks. */
static bool is_rank_name(const char *name, const char *ending)
{
    if (!text_starts_with(name, "rank_")) {
        return false;
    }

    const char *number = name + strlen("rank_");
    size_t digits = strspn(number, "0123456789");
    return digits >= 4 && strcmp(number + digits, ending) == 0;
}

/* Not for ".json", where the contents may show another format. */
static bool has_name(const struct candidate *candidate)
{
    return is_rank_name(candidate->name, "");
}

static bool has_content(const struct candidate *candidate)
{
    return json_head_has_member(candidate->head, "{", "papi_version") ||
           json_head_has_member(candidate->head, "{", "event_definitions") ||
           json_head_has_member(candidate->head, "{", "cpu in mhz") ||
           is_rank_name(candidate->name, ".json");
}

static bool plan(struct planning *planning, struct error *error)
{
    (void)error;
    for (size_t i = 0; i < planning->run->file_count; i++) {
        plan_whole(planning, (struct unit){.file = i, .rank = (int32_t)i});
    }
    return true;
}

static struct event declare_event(const struct process *process, const char *name, bool is_additive)
{
    struct builder *builder = process->reading->builder;
    bool is_time = strcmp(name, "real_time_nsec") == 0 || strcmp(name, "perf::TASK-CLOCK") == 0;
    struct metric metric = {.name = name, .unit = is_time ? "ns" : NULL, .scope = SCOPE_INCLUSIVE};

    if (!is_additive || strcmp(name, "region_count") == 0) {
        metric.scope = SCOPE_NONE;
        metric.combine = is_additive ? COMBINE_SUM : COMBINE_MEAN;
    }

    struct event event = {builder_metric(builder, &metric), NO_SELF};
    if (process->has_nesting && metric.scope == SCOPE_INCLUSIVE) {
        metric.name = arena_format(&process->document->arena, "%s (self)", name);
        metric.scope = SCOPE_EXCLUSIVE;
        metric.is_derived = true;
        event.self = builder_metric(builder, &metric);
    }
    return event;
}

/* `is_additive` counts only the first time. */
static struct event event_named(struct process *process, const char *name, bool is_additive)
{
    uint32_t index = string_set_intern(&process->event_names, name, strlen(name));

    if (index == process->events.count) {
        *(struct event *)vector_push(&process->events) = declare_event(process, name, is_additive);
    }
    return *(const struct event *)vector_at(&process->events, index);
}

static void declare_readings(struct process *process)
{
    const cJSON *definitions = json_member(process->document->root, "event_definitions");
    const cJSON *first = cJSON_IsObject(definitions) ? definitions->child : NULL;

    for (const cJSON *definition = first; definition != NULL; definition = definition->next) {
        if (strcmp(json_text(definition, "type", "delta"), "delta") != 0) {
            event_named(process, definition->string, false);
        }
    }
}

static bool read_count(const struct process *process, const cJSON *item, double *value,
                       struct error *error)
{
    const char *text = json_display(process->document, item);
    char *end = NULL;

    errno = 0;
    *value = (double)strtoll(text, &end, 10);
    if (end == text || *end != '\0' || errno != 0) {
        return JSON_FAIL(process->document, item, error, "\"%s\" is '%.40s', not a 64-bit integer",
                         item->string, text);
    }
    return true;
}

static int32_t child_node(const struct process *process, int32_t parent, const char *name,
                          const char *type)
{
    return builder_node(process->reading->builder, parent,
                        &(struct node){.name = name, .type = type});
}

/* Self values are made here, as the builder would take the reads for parts of their region. */
static void add_total(const struct process *process, int32_t node, struct event event, double value)
{
    struct builder *builder = process->reading->builder;
    int32_t parent = builder_parent(builder, node);

    builder_add_value(builder, node, event.metric, value);
    if (event.self != NO_SELF) {
        builder_add_value(builder, node, event.self, value);
        if (parent != NO_NODE) {
            builder_add_value(builder, parent, event.self, -value);
        }
    }
}

static bool read_event(struct process *process, int32_t node, const cJSON *item,
                       struct error *error)
{
    struct event event = event_named(process, item->string, true);
    const char *total_name = process->has_nesting ? "region_value" : "total";
    const cJSON *total = item;
    double value = 0;

    if (cJSON_IsObject(item)) {
        total =
            json_require(process->document, item, total_name, cJSON_String | cJSON_Number, error);
    }
    if (total == NULL || !read_count(process, total, &value, error)) {
        return false;
    }
    add_total(process, node, event, value);

    for (const cJSON *read = item->child; read != NULL; read = read->next) {
        if (read != total) {
            if (!read_count(process, read, &value, error)) {
                return false;
            }
            builder_add_value(process->reading->builder,
                              child_node(process, node, read->string, "read"), event.metric, value);
        }
    }
    return true;
}

static bool read_region(struct process *process, const cJSON *region, const char *name,
                        int32_t parent, int32_t *node, struct error *error)
{
    if (parent == EXCLUDED || patterns_match(&process->reading->options->excluded_regions, name)) {
        *node = EXCLUDED;
        return true;
    }

    *node = child_node(process, parent, name, "region");
    for (const cJSON *member = region->child; member != NULL; member = member->next) {
        if (strcmp(member->string, "name") != 0 &&
            strcmp(member->string, "parent_region_id") != 0 &&
            !read_event(process, *node, member, error)) {
            return false;
        }
    }
    return true;
}

static bool find_parent(const struct process *process, const struct execution *execution,
                        int32_t *parent, struct error *error)
{
    const cJSON *item = json_require(process->document, execution->region, "parent_region_id",
                                     cJSON_String | cJSON_Number, error);
    uint64_t id = 0;

    if (item == NULL) {
        return false;
    }

    const char *text = json_display(process->document, item);
    const struct execution *found = parse_unsigned(text, &id) && id < execution->id
                                        ? map_find(&process->executions, &id)
                                        : NULL;
    *parent = found != NULL ? found->node : NO_NODE;
    return found != NULL || strcmp(text, "-1") == 0 ||
           JSON_FAIL(process->document, item, error,
                     "the parent '%.40s' is not an earlier region of this thread", text);
}

static bool read_execution(struct process *process, struct execution *execution,
                           struct error *error)
{
    static const struct metric CALLS = {"calls", NULL, SCOPE_NONE, COMBINE_SUM, true};
    struct builder *builder = process->reading->builder;
    const cJSON *region = execution->region;
    const cJSON *name = json_require(process->document, region, "name", cJSON_String, error);
    int32_t parent = NO_NODE;

    if (name == NULL || !find_parent(process, execution, &parent, error) ||
        !read_region(process, region, name->valuestring, parent, &execution->node, error)) {
        return false;
    }
    if (execution->node != EXCLUDED) {
        builder_add_value(builder, execution->node, builder_metric(builder, &CALLS), 1);
    }
    return true;
}

static int compare_executions(const void *a, const void *b)
{
    return THREE_WAY(((const struct execution *)a)->id, ((const struct execution *)b)->id);
}

/* In order of id, whatever a JSON tool has done to the order of the keys. */
static bool read_new_regions(struct process *process, const cJSON *regions, struct error *error)
{
    struct map *executions = &process->executions;
    bool ok = true;

    map_free(executions);
    for (const cJSON *region = regions->child; region != NULL; region = region->next) {
        uint64_t id = 0;

        if (!parse_unsigned(region->string, &id) || map_find(executions, &id) != NULL) {
            return JSON_FAIL(process->document, region, error,
                             "'%.40s' is not the number of a new region", region->string);
        }
        ((struct execution *)map_enter(executions, &id, NULL))->region = region;
    }

    map_sort(executions, compare_executions);
    for (size_t i = 0; ok && i < executions->entries.count; i++) {
        ok = read_execution(process, vector_at(&executions->entries, i), error);
    }
    return ok;
}

static bool read_old_regions(struct process *process, const cJSON *regions, struct error *error)
{
    for (const cJSON *wrapper = regions->child; wrapper != NULL; wrapper = wrapper->next) {
        const cJSON *region = cJSON_IsObject(wrapper) ? wrapper->child : NULL;
        int32_t node = NO_NODE;

        if (region == NULL || !cJSON_IsObject(region) || region->next != NULL) {
            return JSON_FAIL(process->document, wrapper, error,
                             "expected an object that holds one region under its name");
        }
        if (!read_region(process, region, region->string, NO_NODE, &node, error)) {
            return false;
        }
    }
    return true;
}

static bool read_thread(struct process *process, const cJSON *thread, uint64_t number,
                        struct error *error)
{
    const cJSON *regions = json_require(process->document, thread, "regions",
                                        process->has_nesting ? cJSON_Object : cJSON_Array, error);

    if (regions == NULL) {
        return false;
    }
    if (process->has_nesting && (!parse_unsigned(thread->string, &number) || number > INT32_MAX)) {
        return JSON_FAIL(process->document, thread, error, "'%.40s' is not a thread's number",
                         thread->string);
    }

    builder_select_thread(process->reading->builder, process->reading->unit->rank, (int32_t)number);
    return process->has_nesting ? read_new_regions(process, regions, error)
                                : read_old_regions(process, regions, error);
}

/* Ranks go by the order of the files, so a gap shows only in their names. Where PAPI finds no rank
 * it takes a number that is seldom small, and then the gaps mean nothing.
 */
static void warn_of_missing_ranks(const struct reading *reading)
{
    const struct run *run = reading->run;
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;

    for (size_t i = 0; i < run->file_count; i++) {
        const char *name = run->files[i].name;
        const char *digits = text_starts_with(name, "rank_") ? name + strlen("rank_") : "";
        uint64_t number = 0;

        if (!scan_unsigned(&digits, &number)) {
            return;
        }
        lowest = smaller(lowest, number);
        highest = larger(highest, number);
    }
    if (highest >= run->file_count && lowest <= run->file_count && highest <= INT32_MAX) {
        builder_warn_at(reading->builder, "missing_rank", MISSING_RANK_MESSAGE, run->path,
                        highest + 1 - run->file_count);
    }
}

static bool interpret(struct reading *reading, struct json_document *document, struct error *error)
{
    const cJSON *root = document->root;
    const cJSON *threads =
        json_require(document, root, "threads", cJSON_Object | cJSON_Array, error);

    if (threads == NULL) {
        reading->is_foreign =
            json_member(root, "papi_version") == NULL && json_member(root, "cpu in mhz") == NULL;
        return false;
    }
    if (reading->is_first) {
        json_add_metadata(reading->builder, document, root, (const char *const[]){"threads", NULL});
        warn_of_missing_ranks(reading);
    }

    struct process process = {.reading = reading,
                              .document = document,
                              .has_nesting = cJSON_IsObject(threads),
                              .events = VECTOR_OF(struct event),
                              .executions = MAP_OF(struct execution, uint64_t)};
    uint64_t position = 0;
    bool ok = true;

    declare_readings(&process);
    for (const cJSON *thread = threads->child; ok && thread != NULL; thread = thread->next) {
        ok = read_thread(&process, thread, position++, error);
    }

    string_set_free(&process.event_names);
    vector_free(&process.events);
    map_free(&process.executions);
    return ok;
}

static bool read_unit(struct reading *reading, struct error *error)
{
    struct json_document document = {0};
    bool ok = json_load(&document, reading->path, error) && interpret(reading, &document, error);

    /* Programs name their logs by rank too. */
    if (!ok && is_rank_name(reading->file->name, "") && document.text.count > 0) {
        char first = *text_string(&document.text);
        reading->is_foreign |= first != '{' && first != '\0';
    }
    json_free(&document);
    return ok;
}

const struct format papi_format = {
    .name = "papi",
    .has_name = has_name,
    .has_content = has_content,
    .grouping = RUN_PER_DIRECTORY,
    .plan = plan,
    .read = read_unit,
};
