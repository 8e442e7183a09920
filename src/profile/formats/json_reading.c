#include "profile/formats/json_reading.h"

#include "profile/formats/metric_names.h"

bool json_read_unit(struct reading *reading, json_interpreter *interpret, struct error *error)
{
    struct json_document document = {0};
    bool ok = json_load(&document, reading->path, error) && interpret(reading, &document, error);

    json_free(&document);
    return ok;
}

static const cJSON *first_member(const cJSON *object)
{
    return cJSON_IsObject(object) ? object->child : NULL;
}

static bool is_kept(const cJSON *member, const char *const *except)
{
    for (; *except != NULL; except++) {
        if (strcmp(member->string, *except) == 0) {
            return false;
        }
    }
    return !cJSON_IsNull(member);
}

void json_add_metadata(struct builder *builder, struct json_document *document, const cJSON *object,
                       const char *const *except)
{
    for (const cJSON *member = first_member(object); member != NULL; member = member->next) {
        if (is_kept(member, except)) {
            builder_add_metadata(builder, member->string, json_display(document, member));
        }
    }
}

void json_add_attributes(struct builder *builder, int32_t node, struct json_document *document,
                         const cJSON *object, const char *const *except)
{
    for (const cJSON *member = first_member(object); member != NULL; member = member->next) {
        if (is_kept(member, except)) {
            builder_add_attribute(builder, node, member->string, json_display(document, member));
        }
    }
}

struct metric json_described_metric(const cJSON *description)
{
    return metric_from_words(json_text(description, "name", ""), json_text(description, "unit", ""),
                             json_text(description, "scope", ""),
                             json_text(description, "combine", ""));
}

struct node json_described_node(const cJSON *description)
{
    uint32_t line = 0;

    return (struct node){
        .name = json_text(description, "name", ""),
        .type = json_text(description, "type", ""),
        .file = json_text(description, "file", NULL),
        .module = json_text(description, "module", NULL),
        .line = json_whole_number(json_member(description, "line"), INT32_MAX, &line)
                    ? (int32_t)line
                    : 0,
    };
}

void json_visit_later(struct vector *pending, const cJSON *first, int32_t parent)
{
    if (first != NULL) {
        *(struct json_visit *)vector_push(pending) = (struct json_visit){first, parent};
    }
}

bool json_visit_children(struct vector *pending, const struct json_document *document,
                         const cJSON *item, int32_t node, struct error *error)
{
    if (json_member(item, "children") == NULL) {
        return true;
    }

    const cJSON *children =
        json_require(document, item, "children", cJSON_Array | cJSON_NULL, error);
    if (children == NULL) {
        return false;
    }
    json_visit_later(pending, children->child, node);
    return true;
}

bool json_visit_next(struct vector *pending, struct json_visit *visit)
{
    if (pending->count == 0) {
        return false;
    }

    *visit = *(const struct json_visit *)vector_last(pending);
    pending->count--;
    json_visit_later(pending, visit->item->string == NULL ? visit->item->next : NULL,
                     visit->parent);
    return true;
}
