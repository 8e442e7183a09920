#include "profile/formats/perun/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/text.h"

enum {
    /* Python writes a float with an exponent outside these powers of ten. */
    LEAST_PLAIN_EXPONENT = -4,
    GREATEST_PLAIN_EXPONENT = 15,

    UNKNOWN_KEY_OFFSET = 6, /* added to each letter of a key that has no rank */
};

bool perun_is_integer(const cJSON *item)
{
    return cJSON_IsNumber(item) &&
           item->valuestring[strspn(item->valuestring, "-0123456789")] == '\0';
}

/* As repr() of a finite float. */
static void append_float(struct vector *text, double value)
{
    char scientific[32];
    int digits = DBL_DIG - 1;

    do {
        digits++;
        snprintf(scientific, sizeof scientific, "%.*e", digits - 1, value);
    } while (digits < DBL_DECIMAL_DIG && strtod(scientific, NULL) != value);

    const char *mark = strchr(scientific, 'e');
    int exponent = (int)strtol(mark + 1, NULL, 10);
    for (const char *last = mark - 1; *last == '0'; last--) {
        digits--;
    }

    if (exponent < LEAST_PLAIN_EXPONENT || exponent > GREATEST_PLAIN_EXPONENT) {
        text_printf(text, "%.*e", digits - 1, value);
    } else {
        int decimals = digits - 1 - exponent;
        text_printf(text, "%.*f", decimals > 1 ? decimals : 1, value);
    }
}

static void append_number(struct vector *text, const cJSON *item)
{
    if (perun_is_integer(item) || !isfinite(item->valuedouble)) {
        text_append(text, item->valuestring);
    } else {
        append_float(text, item->valuedouble);
    }
}

static bool is_plain(char letter)
{
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
}

static void append_string(struct vector *text, const char *string)
{
    struct vector valid = VECTOR_OF(char);
    size_t plain = 0;

    while (is_plain(string[plain])) {
        plain++;
    }
    text_append(text, "\"");
    vector_append(text, string, plain);

    /* The store would spell a stray byte \xNN, which must not become an escape of JSON's. */
    if (string[plain] != '\0') {
        text_append_utf8(&valid, string + plain);
    }
    for (size_t i = 0; i < valid.count; i++) {
        unsigned char letter = *(unsigned char *)vector_at(&valid, i);

        if (letter == '"' || letter == '\\') {
            text_printf(text, "\\%c", letter);
        } else if (letter < ' ') {
            text_printf(text, "\\u%04x", letter);
        } else {
            vector_append(text, &letter, 1);
        }
    }
    text_append(text, "\"");
    vector_free(&valid);
}

static bool is_container(const cJSON *item)
{
    return cJSON_IsObject(item) || cJSON_IsArray(item);
}

/* A scalar, or the opening bracket of a container. */
static void append_start(struct vector *text, const cJSON *item)
{
    if (cJSON_IsString(item)) {
        append_string(text, item->valuestring);
    } else if (cJSON_IsNumber(item)) {
        append_number(text, item);
    } else if (is_container(item)) {
        text_append(text, cJSON_IsObject(item) ? "{" : "[");
    } else {
        text_append(text, cJSON_IsNull(item) ? "null" : cJSON_IsTrue(item) ? "true" : "false");
    }
}

static void append_name(struct vector *text, const cJSON *member)
{
    append_string(text, member->string);
    text_append(text, ":");
}

void perun_append_json(struct vector *text, const cJSON *item)
{
    struct vector open = VECTOR_OF(const cJSON *);

    append_start(text, item);
    if (is_container(item)) {
        vector_append(&open, &item, 1);
    }

    for (const cJSON *next = item->child; open.count > 0;) {
        const cJSON *container = *(const cJSON **)vector_last(&open);

        if (next == NULL) {
            text_append(text, cJSON_IsObject(container) ? "}" : "]");
            next = container->next;
            open.count--;
            continue;
        }
        text_append(text, next != container->child ? "," : "");
        if (cJSON_IsObject(container)) {
            append_name(text, next);
        }
        append_start(text, next);
        if (is_container(next)) {
            vector_append(&open, &next, 1);
        }
        next = is_container(next) ? next->child : next->next;
    }
    vector_free(&open);
}

void perun_append_member(struct vector *text, const cJSON *member)
{
    append_name(text, member);
    perun_append_json(text, member);
}

/* Moves the text to the arena. */
static const char *keep(struct vector *text, struct arena *texts)
{
    const char *kept = arena_duplicate(texts, text_string(text));

    vector_free(text);
    return kept;
}

const char *perun_json(const cJSON *item, struct arena *texts)
{
    struct vector text = VECTOR_OF(char);

    perun_append_json(&text, item);
    return keep(&text, texts);
}

/* As str() of a scalar. */
static const char *scalar_text(const cJSON *item, struct arena *texts)
{
    if (cJSON_IsString(item) || perun_is_integer(item)) {
        return item->valuestring;
    }
    if (!cJSON_IsNumber(item)) {
        return cJSON_IsNull(item) ? "None" : cJSON_IsTrue(item) ? "True" : "False";
    }
    if (!isfinite(item->valuedouble)) {
        return isnan(item->valuedouble) ? "nan" : item->valuedouble > 0 ? "inf" : "-inf";
    }
    return perun_json(item, texts);
}

/* Flattening */

struct ranked_value {
    const char *rank; /* an integer of any size, in decimal */
    size_t place;
    const char *value;
};

static const char *rank_of(const char *key, struct arena *texts)
{
    static const struct {
        const char *key;
        const char *rank;
    } RANKS[] = {
        {"bin", "0"},      {"file", "1"},        {"source", "1"}, {"package", "1"},
        {"module", "2"},   {"class", "3"},       {"struct", "3"}, {"structure", "3"},
        {"function", "4"}, {"func", "4"},        {"method", "4"}, {"procedure", "4"},
        {"line", "5"},     {"instruction", "6"},
    };
    struct vector digits = VECTOR_OF(char);

    for (size_t i = 0; i < COUNT_OF(RANKS); i++) {
        if (strcmp(key, RANKS[i].key) == 0) {
            return RANKS[i].rank;
        }
    }
    for (; *key != '\0'; key++) {
        text_printf(&digits, "%d", (unsigned char)*key + UNKNOWN_KEY_OFFSET);
    }
    return keep(&digits, texts);
}

static int compare_ranks(const void *left, const void *right)
{
    const struct ranked_value *a = left;
    const struct ranked_value *b = right;
    int order = THREE_WAY(strlen(a->rank), strlen(b->rank));

    order = order != 0 ? order : strcmp(a->rank, b->rank);
    return order != 0 ? order : THREE_WAY(a->place, b->place);
}

static const char *join(const struct vector *items, size_t first, const char *separator,
                        bool is_ranked, struct arena *texts)
{
    struct vector values = VECTOR_OF(struct ranked_value);
    struct vector text = VECTOR_OF(char);

    for (size_t i = first; i < items->count; i++) {
        const struct flat_item *item = vector_at(items, i);
        *(struct ranked_value *)vector_push(&values) =
            (struct ranked_value){is_ranked ? rank_of(item->key, texts) : "", i, item->value};
    }
    vector_sort(&values, compare_ranks);

    for (size_t i = 0; i < values.count; i++) {
        text_append(&text, i > 0 ? separator : "");
        text_append(&text, ((const struct ranked_value *)vector_at(&values, i))->value);
    }
    vector_free(&values);
    return keep(&text, texts);
}

enum shape {
    SHAPE_OBJECT,
    SHAPE_PAIRS, /* a list of {name, value}, which counts as an object */
    SHAPE_LIST,
};

/* A container whose members are being flattened. */
struct level {
    const char *key; /* NULL for a member of a list */
    enum shape shape;
    const cJSON *next;
    size_t first; /* of its items */
};

static enum shape shape_of(const cJSON *container)
{
    if (cJSON_IsObject(container)) {
        return SHAPE_OBJECT;
    }
    for (const cJSON *member = container->child; member != NULL; member = member->next) {
        if (json_member(member, "value") == NULL || json_text(member, "name", NULL) == NULL ||
            cJSON_GetArraySize(member) != 2) {
            return SHAPE_LIST;
        }
    }
    return container->child != NULL ? SHAPE_PAIRS : SHAPE_LIST;
}

static void close_level(const struct level *level, struct vector *items, struct arena *texts)
{
    bool keeps_members = level->shape != SHAPE_LIST && level->key != NULL;
    const char *separator = level->shape == SHAPE_LIST ? "," : ":";
    struct flat_item whole = {
        level->key, join(items, level->first, separator, keeps_members, texts), keeps_members};

    items->count = keeps_members ? items->count : level->first;
    for (size_t i = level->first; i < items->count; i++) {
        struct flat_item *item = vector_at(items, i);
        item->key = arena_format(texts, "%s:%s", level->key, item->key);
    }
    vector_append(items, &whole, 1);
}

bool perun_flatten(const char *key, const cJSON *item, struct vector *items, struct arena *texts)
{
    struct level levels[PERUN_DEEPEST_VALUE] = {0};
    size_t depth = 0;
    size_t first = items->count;

    for (;;) {
        if (!is_container(item)) {
            vector_append(items, &(struct flat_item){key, scalar_text(item, texts), false}, 1);
        } else if (depth < COUNT_OF(levels)) {
            levels[depth++] = (struct level){key, shape_of(item), item->child, items->count};
        } else {
            items->count = first;
            return false;
        }

        while (depth > 0 && levels[depth - 1].next == NULL) {
            close_level(&levels[--depth], items, texts);
        }
        if (depth == 0) {
            return true;
        }

        struct level *level = &levels[depth - 1];
        const cJSON *member = level->next;
        level->next = member->next;
        key = level->shape == SHAPE_PAIRS ? json_text(member, "name", "") : member->string;
        item = level->shape == SHAPE_PAIRS ? json_member(member, "value") : member;
    }
}

const char *perun_flat_text(const cJSON *item, struct arena *texts)
{
    if (item == NULL) {
        return "";
    }

    struct vector items = VECTOR_OF(struct flat_item);
    const char *text = perun_flatten("", item, &items, texts)
                           ? ((const struct flat_item *)vector_last(&items))->value
                           : perun_json(item, texts);

    vector_free(&items);
    return text;
}
