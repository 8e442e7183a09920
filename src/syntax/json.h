/* A whole JSON document, as a tree of cJSON's nodes, with errors that name a line. For a file of
 * any size, or for numbers past a double's 53 bits, use syntax/json_stream.h, whose rules hold
 * here.
 *
 * The tree belongs to its document: only read it, and never pass any of it to cJSON_Delete(). A
 * node's `valueint` is its line. cJSON finds a member or an index by walking
 * from the first, so go through anything long with cJSON_ArrayForEach().
 */
#ifndef SHARDPROF_SYNTAX_JSON_H
#define SHARDPROF_SYNTAX_JSON_H

#include <cJSON.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/integers.h"
#include "base/vector.h"

#define LARGEST_JSON_FILE GIB

/* A zeroed struct is an empty document. Loading into a used one reuses its memory. */
struct json_document {
    /* Set before loading: each number's `valuestring` is then its text, which tells 1 from 1.0. */
    bool keeps_spellings;

    cJSON *root;
    const char *path; /* borrowed */
    struct vector text;
    struct arena arena;
};

/* Reads a plain or gzip file. Free the document whether or not this succeeds. */
MUST_CHECK bool json_load(struct json_document *document, const char *path, struct error *error);

/* The same for bytes, which are copied. `path` names them in messages. */
MUST_CHECK bool json_parse(struct json_document *document, const char *path, const char *bytes,
                           size_t size, struct error *error);

void json_free(struct json_document *document);

/* Sets the error "PATH:LINE: cause", with the line on which `item` begins. */
void json_set_error(const struct json_document *document, const cJSON *item, struct error *error,
                    const char *format, ...) PRINTF_LIKE(4, 5);
#define JSON_FAIL(document, item, error, ...) \
    (json_set_error((document), (item), (error), __VA_ARGS__), false)

/* The first member of exactly that name. NULL if there is none, or `object` is not an object. */
const cJSON *json_member(const cJSON *object, const char *name);

/* That member's text, or `fallback` if it is not a string. */
const char *json_text(const cJSON *object, const char *name, const char *fallback);

/* That member, which must be there and have one of `types`, such as cJSON_Array | cJSON_NULL.
 * Otherwise NULL, with an error.
 */
const cJSON *json_require(const struct json_document *document, const cJSON *object,
                          const char *name, int types, struct error *error);

/* Whether `item` is a whole number from 0 to `most`. If so, sets `value`. */
MUST_CHECK bool json_whole_number(const cJSON *item, uint32_t most, uint32_t *value);

/* Any value as text that lives as long as the document: a string as it is, the rest as JSON. */
const char *json_display(struct json_document *document, const cJSON *item) NEVER_NULL;

#endif
