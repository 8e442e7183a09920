/* The tree is built here and not by cJSON's parser, which keeps neither lines nor spellings, and
 * can use an arena only through hooks that belong to the whole process.
 */
#include "syntax/json.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "input/source.h"
#include "syntax/json_stream.h"

static cJSON *make_node(struct json_document *document, const struct json_item *item, uint64_t line)
{
    static const int TYPES[] = {
        [JSON_OBJECT] = cJSON_Object,     [JSON_ARRAY] = cJSON_Array,
        [JSON_STRING] = cJSON_String,     [JSON_NUMBER] = cJSON_Number,
        [JSON_NOT_FINITE] = cJSON_Number, [JSON_TRUE] = cJSON_True,
        [JSON_FALSE] = cJSON_False,       [JSON_NULL] = cJSON_NULL,
    };
    cJSON *node = arena_allocate(&document->arena, sizeof *node);

    *node = (cJSON){.type = TYPES[item->kind], .string = item->name, .valueint = (int)line};
    if (node->type == cJSON_String) {
        node->valuestring = item->text;
    } else if (node->type == cJSON_Number) {
        node->valuedouble = json_item_double(item);
        if (document->keeps_spellings) {
            node->valuestring = arena_copy(&document->arena, item->text, item->length);
        }
    }
    return node;
}

/* As in cJSON's own lists, the first child's `prev` is the last. */
static void append_child(cJSON *parent, cJSON *node)
{
    if (parent->child == NULL) {
        parent->child = node;
    } else {
        node->prev = parent->child->prev;
        node->prev->next = node;
    }
    parent->child->prev = node;
}

static bool build_tree(struct json_document *document, struct error *error)
{
    struct json_stream stream = {0};
    cJSON holder = {0};
    cJSON *parents[DEEPEST_JSON + 2] = {&holder}; /* at each depth */

    arena_reset(&document->arena);
    json_stream_open_text(&stream, document->path, &document->text);
    do {
        size_t depth = stream.depth;
        struct json_item item;

        if (!json_stream_next(&stream, &item, error)) {
            return false;
        }
        if (item.kind != JSON_END) {
            parents[depth + 1] = make_node(document, &item, stream.line);
            append_child(parents[depth], parents[depth + 1]);
        }
    } while (stream.depth > 0);

    document->root = holder.child;
    return json_stream_finish(&stream, error);
}

static void begin_document(struct json_document *document, const char *path)
{
    document->root = NULL;
    document->path = path;
    document->text.item_size = sizeof(char);
    document->text.count = 0;
}

bool json_load(struct json_document *document, const char *path, struct error *error)
{
    begin_document(document, path);
    return source_load(path, LARGEST_JSON_FILE, &document->text, error) &&
           build_tree(document, error);
}

bool json_parse(struct json_document *document, const char *path, const char *bytes, size_t size,
                struct error *error)
{
    size_t mark = byte_order_mark_size(bytes, size);

    begin_document(document, path);
    vector_append(&document->text, bytes + mark, size - mark);
    return build_tree(document, error);
}

void json_free(struct json_document *document)
{
    vector_free(&document->text);
    arena_free(&document->arena);
    document->root = NULL;
}

void json_set_error(const struct json_document *document, const cJSON *item, struct error *error,
                    const char *format, ...)
{
    char cause[ERROR_TEXT_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(error, "%s:%d: %s", document->path,
              item != NULL && item->valueint > 0 ? item->valueint : 1, cause);
}

const char *json_display(struct json_document *document, const cJSON *item)
{
    if (item->valuestring != NULL) {
        return item->valuestring;
    }
    if (cJSON_IsNumber(item) && !isfinite(item->valuedouble)) {
        return isnan(item->valuedouble) ? "NaN" : item->valuedouble > 0 ? "Infinity" : "-Infinity";
    }

    /* Printing takes a buffer far larger than most texts, so only its result is kept. */
    char *printed = cJSON_PrintUnformatted(item);
    const char *text = arena_duplicate(&document->arena, printed != NULL ? printed : "");
    cJSON_free(printed);
    return text;
}

const cJSON *json_member(const cJSON *object, const char *name)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}

const char *json_text(const cJSON *object, const char *name, const char *fallback)
{
    const cJSON *member = json_member(object, name);

    return cJSON_IsString(member) ? member->valuestring : fallback;
}

static const char *name_of_types(int types)
{
    static const struct {
        int type;
        const char *name;
    } NAMES[] = {
        {cJSON_Object, "an object"}, {cJSON_Array, "an array"}, {cJSON_String, "a string"},
        {cJSON_Number, "a number"},  {cJSON_NULL, "null"},
    };

    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if ((types & NAMES[i].type) != 0) {
            return NAMES[i].name;
        }
    }
    return "true or false";
}

const cJSON *json_require(const struct json_document *document, const cJSON *object,
                          const char *name, int types, struct error *error)
{
    const cJSON *member = json_member(object, name);

    if (member == NULL) {
        json_set_error(document, object, error, "expected an object with \"%s\"", name);
        return NULL;
    }
    if ((member->type & types) == 0) {
        json_set_error(document, member, error, "\"%s\" is %s, where %s was expected", name,
                       name_of_types(member->type), name_of_types(types));
        return NULL;
    }
    return member;
}

bool json_whole_number(const cJSON *item, uint32_t most, uint32_t *value)
{
    if (!cJSON_IsNumber(item) || !(item->valuedouble >= 0 && item->valuedouble <= most)) {
        return false;
    }
    *value = (uint32_t)item->valuedouble;
    return *value == item->valuedouble;
}
