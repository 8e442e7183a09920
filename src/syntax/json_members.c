/* The part of json.h that looks into a parsed tree. */
#include "syntax/json.h"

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
