/* JSON for every reader: cJSON's tree, held in an arena, with errors that name a line.
 *
 * Beyond the standard, the bare NaN, Infinity and -Infinity that Python writes are numbers.
 * Numbers are doubles, so integers are exact up to 2^53. Values nest at most CJSON_NESTING_LIMIT
 * deep.
 *
 * The tree belongs to its document: never pass any of it to cJSON_Delete(). cJSON finds a member
 * or an index by walking from the first, so go through anything long with cJSON_ArrayForEach().
 *
 * cJSON's allocator is one for the whole process, and cannot be queried. Parsing replaces it and
 * then puts back the default, so a program that sets its own must set it again afterwards.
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

/* Sets each number's `valuestring` to its text in the file, which tells 1 from 1.0. */
void json_keep_spellings(struct json_document *document);

/* Sets the error "PATH:LINE: cause", with the line on which `item` begins. It searches the whole
 * text, which suits the one failure that ends a read.
 */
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

/* For recognising a format by the start of a file, which may stop anywhere: whether it begins
 * with the brackets in `opening`, such as "{" or "[{", and that object has a member `name`.
 */
bool json_head_has_member(const char *head, const char *opening, const char *name);

#endif
