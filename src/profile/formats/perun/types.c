#include "profile/formats/perun/types.h"

#include "base/string_set.h"
#include "base/text.h"
#include "profile/formats/perun/text.h"

struct property {
    const cJSON *member;
    size_t place;
};

struct conversion {
    struct json_document *document;
    struct vector *types;
    struct string_set ids;

    /* For records. A signature spells the persistent properties. */
    struct string_set signatures;
    struct vector type_of_signature; /* size_t */
    struct string_set uids;
    struct vector types_of_uid; /* size_t: how many there are so far */

    struct vector properties; /* struct property, of the type at hand */
    struct vector text;
};

/* What records inherit from the object that lists them. Either may be NULL. */
struct inherited {
    const cJSON *time;
    const cJSON *snapshot;
};

static bool is_collectable(const char *key)
{
    static const char *const KEYS[] = {
        "amount",       "structure-unit-size", "call-order",        "order",
        "address",      "timestamp",           "exclusive",         "metric.iteration",
        "metric.value", "metric.score-value",  "metric.percentile", NULL,
    };

    return text_is_one_of(key, KEYS);
}

static void add_property(struct conversion *conversion, const cJSON *member)
{
    struct vector *properties = &conversion->properties;

    if (member != NULL) {
        vector_append(properties, &(struct property){member, properties->count}, 1);
    }
}

static int compare_properties(const void *left, const void *right)
{
    const struct property *a = left;
    const struct property *b = right;
    int order = strcmp(a->member->string, b->member->string);

    return order != 0 ? order : THREE_WAY(a->place, b->place);
}

/* The type gets the sorted properties at hand. Of those with one key, the last wins. */
static struct perun_type *add_type(struct conversion *conversion, const char *id,
                                   const cJSON *place)
{
    const struct property *properties = conversion->properties.items;
    struct perun_type *type = vector_push(conversion->types);
    cJSON *first = NULL;

    for (size_t i = conversion->properties.count; i-- > 0;) {
        if (first == NULL || strcmp(first->string, properties[i].member->string) != 0) {
            cJSON *copy = arena_allocate(&conversion->document->arena, sizeof *copy);
            *copy = *properties[i].member;
            copy->next = first;
            first = copy;
        }
    }
    *type = (struct perun_type){
        id, place, {.type = cJSON_Object, .child = first}, VECTOR_OF(struct perun_column)};
    return type;
}

static struct perun_column *add_column(struct perun_type *type, const char *name)
{
    struct perun_column column = {name, VECTOR_OF(const cJSON *)};

    vector_append(&type->columns, &column, 1);
    return vector_last(&type->columns);
}

struct perun_column *perun_type_column(const struct perun_type *type, const char *name)
{
    for (size_t i = 0; i < type->columns.count; i++) {
        struct perun_column *column = vector_at(&type->columns, i);
        if (strcmp(column->name, name) == 0) {
            return column;
        }
    }
    return NULL;
}

/* Adds the text to the set, and returns whether it is new. */
static bool enter(struct string_set *set, const char *text, uint32_t *number)
{
    uint32_t known = set->count;

    *number = string_set_intern(set, text, strlen(text));
    return *number == known;
}

/* Lists of records */

static const char *make_id(struct conversion *conversion, const cJSON *uid)
{
    struct arena *texts = &conversion->document->arena;
    const char *flat = perun_flat_text(uid, texts);
    const char *id = NULL;
    uint32_t number = 0;

    if (enter(&conversion->uids, flat, &number)) {
        vector_push(&conversion->types_of_uid);
    }

    /* Only a profile that has stored types as well can have taken an id. */
    size_t *count = vector_at(&conversion->types_of_uid, number);
    do {
        id = arena_format(texts, "%s#%zu", flat, (*count)++);
    } while (!enter(&conversion->ids, id, &number));
    return id;
}

static const char *signature_of(struct conversion *conversion, const cJSON *record,
                                struct inherited inherited)
{
    conversion->properties.count = 0;
    for (const cJSON *member = record->child; member != NULL; member = member->next) {
        add_property(conversion, is_collectable(member->string) ? NULL : member);
    }
    add_property(conversion, inherited.time);
    add_property(conversion, inherited.snapshot);
    vector_sort(&conversion->properties, compare_properties);

    conversion->text.count = 0;
    for (size_t i = 0; i < conversion->properties.count; i++) {
        const struct property *property = vector_at(&conversion->properties, i);
        perun_append_member(&conversion->text, property->member);
    }
    return text_string(&conversion->text);
}

static bool read_record(struct conversion *conversion, const cJSON *record,
                        struct inherited inherited, struct error *error)
{
    const cJSON *uid = json_member(record, "uid");
    uint32_t signature = 0;

    if (uid == NULL) {
        return JSON_FAIL(conversion->document, record, error, "a resource has no \"uid\"");
    }

    bool is_new =
        enter(&conversion->signatures, signature_of(conversion, record, inherited), &signature);
    if (is_new) {
        vector_append(&conversion->type_of_signature, &conversion->types->count, 1);
        add_type(conversion, make_id(conversion, uid), record);
    }

    struct perun_type *type = vector_at(
        conversion->types, *(size_t *)vector_at(&conversion->type_of_signature, signature));
    for (const cJSON *member = record->child; member != NULL; member = member->next) {
        struct perun_column *column = perun_type_column(type, member->string);

        if (column == NULL && !is_collectable(member->string)) {
            continue;
        }
        if (column == NULL && !is_new) {
            return JSON_FAIL(conversion->document, member, error,
                             "a resource has \"%s\", which the first of its type '%s' lacks",
                             member->string, type->id);
        }
        column = column != NULL ? column : add_column(type, member->string);
        vector_append(&column->values, &member, 1);
    }
    return true;
}

static bool read_records(struct conversion *conversion, const cJSON *list,
                         struct inherited inherited, struct error *error)
{
    for (const cJSON *record = list->child; record != NULL; record = record->next) {
        if (!read_record(conversion, record, inherited, error)) {
            return false;
        }
    }
    return true;
}

/* A member that the file does not have. */
static const cJSON *make_member(struct conversion *conversion, const char *name, int type,
                                const char *spelling)
{
    struct arena *arena = &conversion->document->arena;
    cJSON *member = arena_allocate(arena, sizeof *member);

    *member = (cJSON){.type = type,
                      .string = arena_duplicate(arena, name),
                      .valuestring = arena_duplicate(arena, spelling)};
    return member;
}

/* A snapshot, or "global". */
static bool read_listing(struct conversion *conversion, const cJSON *listing, const cJSON *snapshot,
                         struct error *error)
{
    const cJSON *list =
        json_require(conversion->document, listing, "resources", cJSON_Array, error);
    struct inherited inherited = {json_member(listing, "time"), snapshot};

    if (inherited.time == NULL) {
        inherited.time = make_member(conversion, "time", cJSON_String, "0.0");
    }
    return list != NULL && read_records(conversion, list, inherited, error);
}

static bool read_snapshots(struct conversion *conversion, const cJSON *list, struct error *error)
{
    size_t index = 0;

    if (!cJSON_IsArray(list)) {
        return JSON_FAIL(conversion->document, list, error, "\"snapshots\" is not an array");
    }
    for (const cJSON *snapshot = list->child; snapshot != NULL; snapshot = snapshot->next) {
        const char *spelling = arena_format(&conversion->document->arena, "%zu", index++);

        if (!read_listing(conversion, snapshot,
                          make_member(conversion, "snapshot", cJSON_Number, spelling), error)) {
            return false;
        }
    }
    return true;
}

static bool read_global(struct conversion *conversion, const cJSON *global, struct error *error)
{
    if (!cJSON_IsArray(global)) {
        return (cJSON_IsObject(global) && global->child == NULL) ||
               read_listing(conversion, global, NULL, error);
    }

    for (const cJSON *member = global->child; member != NULL; member = member->next) {
        bool ok = json_member(member, "resources") != NULL
                      ? read_listing(conversion, member, NULL, error)
                      : read_record(conversion, member, (struct inherited){0}, error);
        if (!ok) {
            return false;
        }
    }
    return true;
}

/* Stored types */

static bool read_stored_type(struct conversion *conversion, const cJSON *columns,
                             const cJSON *properties, struct error *error)
{
    const struct json_document *document = conversion->document;
    const char *id = columns->string;
    uint32_t number = 0;

    if (properties == NULL || !cJSON_IsObject(properties)) {
        return JSON_FAIL(document, columns, error,
                         "the resource type '%s' has no object in \"resource_type_map\"", id);
    }
    if (!cJSON_IsObject(columns)) {
        return JSON_FAIL(document, columns, error, "the resource type '%s' is not an object", id);
    }
    if (!enter(&conversion->ids, id, &number)) {
        return JSON_FAIL(document, columns, error, "the resource type '%s' is there twice", id);
    }

    conversion->properties.count = 0;
    for (const cJSON *member = properties->child; member != NULL; member = member->next) {
        add_property(conversion, member);
    }
    vector_sort(&conversion->properties, compare_properties);

    struct perun_type *type = add_type(conversion, id, properties);
    for (const cJSON *array = columns->child; array != NULL; array = array->next) {
        if (!cJSON_IsArray(array)) {
            return JSON_FAIL(document, array, error, "the column \"%s\" of '%s' is not an array",
                             array->string, id);
        }

        struct perun_column *column = add_column(type, array->string);
        for (const cJSON *value = array->child; value != NULL; value = value->next) {
            vector_append(&column->values, &value, 1);
        }
    }
    return true;
}

static bool read_stored_types(struct conversion *conversion, const cJSON *resources,
                              struct error *error)
{
    const cJSON *map = json_member(conversion->document->root, "resource_type_map");
    struct string_set ids = {0};
    struct vector properties = VECTOR_OF(const cJSON *); /* by their number in `ids` */
    uint32_t number = 0;
    bool ok = true;

    for (const cJSON *entry = cJSON_IsObject(map) ? map->child : NULL; entry != NULL;
         entry = entry->next) {
        if (enter(&ids, entry->string, &number)) {
            vector_push(&properties);
        }
        *(const cJSON **)vector_at(&properties, number) = entry;
    }

    for (const cJSON *columns = resources->child; ok && columns != NULL; columns = columns->next) {
        bool is_mapped = string_set_find(&ids, columns->string, strlen(columns->string), &number);
        ok = read_stored_type(conversion, columns,
                              is_mapped ? *(const cJSON **)vector_at(&properties, number) : NULL,
                              error);
    }
    vector_free(&properties);
    string_set_free(&ids);
    return ok;
}

static bool read_resources(struct conversion *conversion, const cJSON *resources,
                           struct error *error)
{
    if (cJSON_IsArray(resources)) {
        return read_records(conversion, resources, (struct inherited){0}, error);
    }
    return cJSON_IsObject(resources) ? read_stored_types(conversion, resources, error)
                                     : JSON_FAIL(conversion->document, resources, error,
                                                 "\"resources\" is neither an object nor an array");
}

bool perun_types_read(struct json_document *document, struct vector *types, struct error *error)
{
    struct conversion conversion = {
        .document = document,
        .types = types,
        .type_of_signature = VECTOR_OF(size_t),
        .types_of_uid = VECTOR_OF(size_t),
        .properties = VECTOR_OF(struct property),
        .text = VECTOR_OF(char),
    };
    bool ok = true;

    /* The order of the keys decides the ids. */
    for (const cJSON *member = document->root->child; ok && member != NULL; member = member->next) {
        if (strcmp(member->string, "resources") == 0) {
            ok = read_resources(&conversion, member, error);
        } else if (strcmp(member->string, "snapshots") == 0) {
            ok = read_snapshots(&conversion, member, error);
        } else if (strcmp(member->string, "global") == 0) {
            ok = read_global(&conversion, member, error);
        }
    }

    string_set_free(&conversion.ids);
    string_set_free(&conversion.signatures);
    string_set_free(&conversion.uids);
    vector_free(&conversion.type_of_signature);
    vector_free(&conversion.types_of_uid);
    vector_free(&conversion.properties);
    vector_free(&conversion.text);
    return ok;
}

void perun_types_free(struct vector *types)
{
    for (size_t i = 0; i < types->count; i++) {
        struct perun_type *type = vector_at(types, i);

        for (size_t k = 0; k < type->columns.count; k++) {
            vector_free(&((struct perun_column *)vector_at(&type->columns, k))->values);
        }
        vector_free(&type->columns);
    }
    vector_free(types);
}
