/* What the readers of JSON profiles have in common. */
#ifndef SHARDPROF_PROFILE_FORMATS_JSON_READING_H
#define SHARDPROF_PROFILE_FORMATS_JSON_READING_H

#include "profile/formats/format.h"
#include "syntax/json.h"

typedef bool json_interpreter(struct reading *reading, struct json_document *document,
                              struct error *error);

/* Parses the unit's file, and lends the document to `interpret`. */
MUST_CHECK bool json_read_unit(struct reading *reading, json_interpreter *interpret,
                               struct error *error);

/* These add an object's members, but for nulls and those named in `except`, which ends with NULL.
 * Anything but an object has none.
 */
void json_add_metadata(struct builder *builder, struct json_document *document, const cJSON *object,
                       const char *const *except);
void json_add_attributes(struct builder *builder, int32_t node, struct json_document *document,
                         const cJSON *object, const char *const *except);

/* shardprof's exports describe what their formats have no place for. These take the description of
 * a metric, and a node's type, file, line and module. The texts belong to the document.
 */
struct metric json_described_metric(const cJSON *description);
struct node json_described_node(const cJSON *description);

/* A walk through objects that hold their "children" in an array, parents first. */
struct json_visit {
    const cJSON *item;
    int32_t parent; /* the node that was made of the object above it */
};

/* `pending` is a VECTOR_OF(struct json_visit). Adds `first`, which may be NULL, and with it the
 * items after it in its array.
 */
void json_visit_later(struct vector *pending, const cJSON *first, int32_t parent);

/* The same for the children of `item`, if it has any. */
MUST_CHECK bool json_visit_children(struct vector *pending, const struct json_document *document,
                                    const cJSON *item, int32_t node, struct error *error);

/* Takes the next item. False after the last. */
bool json_visit_next(struct vector *pending, struct json_visit *visit);

#endif
