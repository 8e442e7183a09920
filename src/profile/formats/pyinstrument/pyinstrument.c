/* pyinstrument's JSON report: nested frames, each with its inclusive time. */
#include "profile/formats/json_reading.h"
#include "profile/formats/registry.h"
#include "syntax/json_head.h"

struct report {
    struct builder *builder;
    struct json_document *document;
    int32_t time;
    int32_t await_time;
};

static bool has_content(const struct candidate *candidate)
{
    /* A long command line can push the frames out of the head. Saved sessions are not reports. */
    return json_head_has_member(candidate->head, "{", "root_frame") ||
           (json_head_has_member(candidate->head, "{", "sample_count") &&
            json_head_has_member(candidate->head, "{", "start_time") &&
            !json_head_has_member(candidate->head, "{", "frame_records"));
}

static struct node describe(struct report *report, const cJSON *frame, const char *function)
{
    const char *class_name = json_text(frame, "class_name", NULL);
    const char *short_path = json_text(frame, "file_path_short", NULL);
    struct arena *texts = &report->document->arena;
    struct node node = {.name = function,
                        .distinction = short_path,
                        .type = "function",
                        .file = json_text(frame, "file_path", short_path)};
    uint32_t line = 0;

    if (json_whole_number(json_member(frame, "line_no"), INT32_MAX, &line)) {
        node.line = (int32_t)line;
    }
    if (class_name != NULL) {
        node.label = arena_format(texts, "%s.%s", class_name, function);
    } else if (short_path != NULL && strcmp(function, "<module>") == 0) {
        node.label = arena_format(texts, "%s %s", function, short_path);
    }
    return node;
}

static bool read_frame(struct report *report, struct json_visit visit, int32_t *node,
                       struct error *error)
{
    static const char *const READ[] = {"function", "file_path",  "file_path_short",
                                       "line_no",  "await_time", "time",
                                       "group_id", "children",   NULL};
    struct json_document *document = report->document;
    const cJSON *frame = visit.item;
    const cJSON *function = json_require(document, frame, "function", cJSON_String, error);
    const cJSON *time =
        function != NULL ? json_require(document, frame, "time", cJSON_Number, error) : NULL;
    const cJSON *await_time = json_member(frame, "await_time");

    if (time == NULL) {
        return false;
    }

    struct node description = describe(report, frame, function->valuestring);
    *node = builder_node(report->builder, visit.parent, &description);
    builder_add_value(report->builder, *node, report->time, time->valuedouble);
    if (cJSON_IsNumber(await_time)) {
        builder_add_value(report->builder, *node, report->await_time, await_time->valuedouble);
    }
    json_add_attributes(report->builder, *node, document, frame, READ);
    return true;
}

static bool interpret(struct reading *reading, struct json_document *document, struct error *error)
{
    static const struct metric INCLUSIVE = {"time (inc)", "s", SCOPE_INCLUSIVE, COMBINE_SUM, false};
    static const struct metric EXCLUSIVE = {"time", "s", SCOPE_EXCLUSIVE, COMBINE_SUM, false};
    static const struct metric AWAITED = {"await (inc)", "s", SCOPE_INCLUSIVE, COMBINE_SUM, true};
    struct builder *builder = reading->builder;
    const cJSON *root =
        json_require(document, document->root, "root_frame", cJSON_Object | cJSON_NULL, error);

    if (root == NULL) {
        reading->is_foreign = json_member(document->root, "root_frame") == NULL;
        return false;
    }

    struct report report = {builder, document, builder_metric(builder, &INCLUSIVE), 0};
    builder_derive_into(builder, DERIVE_SELF, report.time, builder_metric(builder, &EXCLUSIVE));
    report.await_time = builder_metric(builder, &AWAITED);
    builder_derive(builder, DERIVE_SELF, report.await_time);
    json_add_metadata(builder, document, document->root, (const char *const[]){"root_frame", NULL});
    if (cJSON_IsNull(root)) {
        builder_warn(builder, "no_samples", "the program ended before its first sample", 0);
        return true;
    }

    struct vector pending = VECTOR_OF(struct json_visit);
    struct json_visit visit;
    bool ok = true;

    json_visit_later(&pending, root, NO_NODE);
    while (ok && json_visit_next(&pending, &visit)) {
        int32_t node = NO_NODE;
        ok = read_frame(&report, visit, &node, error) &&
             json_visit_children(&pending, document, visit.item, node, error);
    }
    vector_free(&pending);
    return ok;
}

static bool read_unit(struct reading *reading, struct error *error)
{
    return json_read_unit(reading, interpret, error);
}

const struct format pyinstrument_format = {
    .name = "pyinstrument",
    .has_content = has_content,
    .read = read_unit,
};
