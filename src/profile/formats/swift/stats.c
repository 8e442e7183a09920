#include "profile/formats/swift/stats.h"

#include <math.h>

#include "base/text.h"

#define NO_KEY UINT32_MAX

enum meaning {
    COUNTER,
    SECONDS,
    INSTRUCTIONS,
};

/* What is known of a key. Jobs write their keys in much the same order. */
struct key_facts {
    enum meaning meaning;
    uint32_t successor; /* the key that came after it last time, or NO_KEY */
};

struct swift_stats swift_stats_make(void)
{
    return (struct swift_stats){
        .stats = VECTOR_OF(struct swift_stat),
        .key_facts = VECTOR_OF(struct key_facts),
    };
}

void swift_stats_free(struct swift_stats *parser)
{
    string_set_free(&parser->keys);
    vector_free(&parser->stats);
    vector_free(&parser->key_facts);
    json_stream_free(&parser->stream);
}

bool swift_key_is_timer(const char *key)
{
    return text_starts_with(key, "time.");
}

static struct key_facts *facts_of(const struct swift_stats *parser, uint32_t key)
{
    return (struct key_facts *)parser->key_facts.items + key;
}

static uint32_t enter_key(struct swift_stats *parser, const char *text, size_t length)
{
    uint32_t key = string_set_intern(&parser->keys, text, length);

    if (key == parser->key_facts.count) {
        const char *name = string_set_text(&parser->keys, key);
        struct key_facts facts = {COUNTER, NO_KEY};

        if (swift_key_is_timer(name)) {
            facts.meaning = text_ends_with(name, ".instr") ? INSTRUCTIONS : SECONDS;
        }
        vector_append(&parser->key_facts, &facts, 1);
    }
    return key;
}

/* Tries the key that followed `previous` last time, which spares hashing the name. */
static uint32_t find_key(struct swift_stats *parser, const struct json_item *item,
                         uint32_t previous)
{
    uint32_t key = previous != NO_KEY ? facts_of(parser, previous)->successor : NO_KEY;

    if (key != NO_KEY && parser->keys.entries[key].length == item->name_length &&
        memcmp(parser->keys.entries[key].text, item->name, item->name_length) == 0) {
        return key;
    }
    key = enter_key(parser, item->name, item->name_length);
    if (previous != NO_KEY) {
        facts_of(parser, previous)->successor = key;
    }
    return key;
}

/* False if the item is no number that suits the meaning. */
static bool convert(const struct json_item *item, enum meaning meaning, swift_value *value)
{
    const struct decimal *number = &item->number;

    if (item->kind != JSON_NUMBER) {
        return false;
    }
    if (meaning == COUNTER && number->exponent == 0 && number->is_exact) {
        *value = number->is_negative ? -(swift_value)number->digits : number->digits;
        return true;
    }

    double real = decimal_to_double(number, item->text) * (meaning == SECONDS ? 1e6 : 1);
    if (fabs(real) >= 0x1p63 || (meaning == COUNTER && real != trunc(real))) {
        return false;
    }
    *value = (int64_t)real;
    return true;
}

bool swift_stats_load(struct swift_stats *parser, const char *path, struct error *error)
{
    struct json_stream *stream = &parser->stream;
    struct json_item item;
    uint32_t key = NO_KEY;

    parser->stats.count = 0;
    if (!json_stream_open(stream, path, error) || !json_stream_next(stream, &item, error)) {
        return false;
    }
    if (item.kind != JSON_OBJECT) {
        return JSON_STREAM_FAIL(stream, error, "%s", "a Swift job's file is one JSON object");
    }

    while (json_stream_next(stream, &item, error)) {
        if (item.kind == JSON_END) {
            return json_stream_finish(stream, error);
        }
        key = find_key(parser, &item, key);

        enum meaning meaning = facts_of(parser, key)->meaning;
        struct swift_stat *stat = vector_extend(&parser->stats, 1);
        stat->key = key;
        if (!convert(&item, meaning, &stat->value)) {
            return JSON_STREAM_FAIL(stream, error, "the value of '%s' is not a %s", item.name,
                                    meaning == SECONDS
                                        ? "time in seconds whose microseconds fit 64 bits"
                                        : "whole number that fits 64 bits");
        }
    }
    return false;
}
